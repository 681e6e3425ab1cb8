package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
)

// outputs writes the files that a command's flags name. An empty path is a file that was not asked for.
type outputs struct{ overwrite bool }

func (o *outputs) addFlag(set *pflag.FlagSet) {
	set.BoolVar(&o.overwrite, "overwrite", false, "replace a file even if it is no earlier output of this kind")
}

// checkOutput comes before the work whose result the file is to hold.
func (o *outputs) checkOutput(path string, kind files.Kind) error {
	return withRemedy(files.Output{Path: path, Kind: kind, Overwrite: o.overwrite}.Check())
}

// writeOutput also makes the file's folders.
func (o *outputs) writeOutput(path string, kind files.Kind, content []byte) error {
	if path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	_, err := files.Output{Path: path, Kind: kind, Overwrite: o.overwrite}.Write(content)
	return withRemedy(err)
}

func withRemedy(err error) error {
	if errors.Is(err, files.ErrForeign) {
		return fmt.Errorf("%w; name another file, or give --overwrite", err)
	}
	return err
}
