package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
)

var errEmpty = errors.New("the file is empty")

// readJSON decodes a file that may have comments, trailing commas or a byte order mark.
func readJSON(path string, into any) error {
	text, err := files.ReadText(path, maxFileBytes)
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return errEmpty
	}
	// hujson wants a line end after a last comment.
	standard, err := hujson.Standardize([]byte(text + "\n"))
	if err == nil {
		err = json.Unmarshal(standard, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
