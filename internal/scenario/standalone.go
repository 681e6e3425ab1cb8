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
// The scratch folder, the ports and the environment stay references.
func (c Case) Standalone() (scenariofile.File, error) {
	steps := c.stepsInCell()
	// Letters and digits pass unchanged through every kind of escaping.
	var restore []string
	keep := func(r reference) string {
		restore = append(restore, rand.Text(), scenariofile.Reference(string(r)))
		return restore[len(restore)-2]
	}
	vars := c.variables(keep("scratch"), nil)
	vars.ports = map[reference]string{}
	for _, r := range portsOf(steps) {
		vars.ports[r] = keep(r)
	}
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
	anchored := func(path string) string {
		if strings.HasPrefix(path, vars.scratch) {
			return path
		}
		return session.Resolve(c.dir, path)
	}
	file := scenariofile.File{Name: c.Title(), Isolate: c.isolate}
	for i, s := range steps {
		arguments, err := c.argumentsOf(s, vars)
		if err != nil {
			return file, err
		}
		if !c.isolate && s.declared("cwd").Name != "" {
			arguments.Set("cwd", rawjson.Encode(anchored(arguments.Text("cwd"))))
		}
		if !c.isolate && s.own == nil {
			arguments = scenariofile.WithRouteFiles(arguments, anchored)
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
