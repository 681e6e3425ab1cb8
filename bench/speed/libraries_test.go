//go:build linux

package speed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func BenchmarkKeyThroughALibrary(b *testing.B) {
	measure := func(b *testing.B, interpreter, script string) {
		command := exec.Command(interpreter, script, counter)
		command.Stderr = os.Stderr
		command.Env = append(harness.Environment(b.TempDir()),
			"MCP_TUI_TEST_BINARY="+harness.Binary(b), "PYTHONPATH="+filepath.Join(testenv.Root(), "clients", "python"))
		output, err := command.Output()
		var ours, bare float64
		if _, scanErr := fmt.Sscan(string(output), &ours, &bare); err != nil || scanErr != nil {
			b.Fatal(err, scanErr)
		}
		b.ReportMetric(ours*1000, "ms")
		b.ReportMetric(bare*1000, "other-ms")
		report(b, ours/bare, "ratio", 1.5)
	}
	b.Run("Python", func(b *testing.B) { measure(b, testenv.Python(b, "pytest"), "testdata/keys.py") })
	b.Run("JavaScript", func(b *testing.B) { measure(b, testenv.NodeForTypeScript(b), "testdata/keys.mts") })
}
