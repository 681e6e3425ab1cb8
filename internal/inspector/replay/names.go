package replay

import (
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/credential"
)

// Masked returns a setting for display: "NAME=value" or "Name: value", without a value that looks secret.
func Masked(setting string) string {
	if end := strings.IndexAny(setting, "=:"); end >= 0 && credential.IsSetting(setting[:end]) {
		return setting[:end+1] + "••••••"
	}
	return setting
}
