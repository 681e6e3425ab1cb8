package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
)

const wheelStem = "mcp_tui_test-" + version.Number

const wheelMetadata = `Metadata-Version: 2.4
Name: ` + version.Name + `
Version: ` + version.Number + `
Summary: ` + summary + `
License-Expression: MIT
License-File: LICENSE
License-File: ` + notices + `
Project-URL: Repository, ` + repository + `
Classifier: Framework :: Pytest
Classifier: Typing :: Typed
Requires-Python: >=3.10
Description-Content-Type: text/markdown

`

func (b build) wheelFile() string {
	return wheelStem + "-py3-none-" + strings.Join(b.wheelTags, ".") + ".whl"
}

// wheel has the binary as a script, so that the command starts without Python.
func (b build) wheel(library tree, readme []byte) tree {
	const info = wheelStem + ".dist-info"
	about := "Wheel-Version: 1.0\nGenerator: " + version.Name + "\nRoot-Is-Purelib: false\n"
	for _, tag := range b.wheelTags {
		about += "Tag: py3-none-" + tag + "\n"
	}
	wheel := library.under("mcp_tui_test").with(tree{
		wheelStem + ".data/scripts/" + version.Name: {b.binary, true},
		info + "/licenses/LICENSE":                  {data: b.licence},
		info + "/licenses/" + notices:               {data: b.notices},
		info + "/METADATA":                          {data: append([]byte(wheelMetadata), readme...)},
		info + "/WHEEL":                             {data: []byte(about)},
		info + "/entry_points.txt":                  {data: []byte("[pytest11]\ntui = mcp_tui_test.pytest_plugin\n")},
	})
	var record []byte
	for _, name := range wheel.names() {
		sum := sha256.Sum256(wheel[name].data)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(sum[:]), len(wheel[name].data))
	}
	wheel[info+"/RECORD"] = file{data: append(record, info+"/RECORD,,\n"...)}
	return wheel
}
