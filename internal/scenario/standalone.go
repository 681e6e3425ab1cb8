package scenario

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// Standalone gives the case as a file that needs no include, default or matrix, and that can be saved in any folder.
// The scratch folder and the environment stay references.
func (c Case) Standalone() (scenariofile.File, error) {
	steps := c.stepsInCell()
	// Letters and digits pass unchanged through every kind of escaping.
	var restore []string
	keep := func(r reference) string {
		restore = append(restore, rand.Text(), scenariofile.Reference(string(r)))
		return restore[len(restore)-2]
	}
	vars := c.variables(keep("scratch"), nil)
	// The last entry counts, so a variable that is a secret anywhere stays one.
	for _, prefix := range [...]string{envPrefix, secretPrefix} {
		for _, s := range steps {
			for _, r := range s.references() {
				if strings.HasPrefix(string(r), prefix) {
					vars.environment = append(vars.environment, r.member()+"="+keep(r))
				}
			}
		}
	}
	asWritten := func(object json.RawMessage) rawjson.Object {
		return rawjson.ObjectOf([]byte(strings.NewReplacer(restore...).Replace(scenariofile.Literal(string(object)))))
	}
	file := scenariofile.File{Version: scenariofile.Version, Name: c.Title(), Isolate: c.isolate}
	for i, s := range steps {
		arguments, err := c.argumentsOf(s, vars)
		if err != nil {
			return file, err
		}
		if cwd := arguments.Text("cwd"); !c.isolate && s.declared("cwd").Name != "" && !strings.HasPrefix(cwd, vars.scratch) {
			arguments.Set("cwd", rawjson.Encode(session.Resolve(c.dir, cwd)))
		}
		written := scenariofile.Step{Tool: s.tool.Name, Arguments: asWritten(arguments.Raw())}
		if len(s.want.items) > 0 {
			written.Want = asWritten(s.want.encode(vars.expand))
		}
		if i < len(steps)-len(c.teardown) {
			file.Steps = append(file.Steps, written)
		} else {
			file.Teardown = append(file.Teardown, written)
		}
	}
	return file, nil
}
