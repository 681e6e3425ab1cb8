package scenario

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// declareSecrets adds the values of the case's secret references.
func (c Case) declareSecrets(secrets *secret.Set, vars *variables) {
	for _, s := range c.stepsOf(c.test) {
		for _, r := range s.references() {
			if value, _ := vars.lookUp(r); r.isSecret() {
				secrets.Declare(r.member(), value)
			}
		}
	}
}

// HideSecrets gives text and screens from a run as they may be shown.
func (o *Outcome) HideSecrets() (inText func(string) string, onScreen func(*screen.Snapshot) *screen.Snapshot) {
	var secrets *secret.Set
	if o.judge != nil {
		secrets = o.judge.Secrets()
	}
	return secrets.Hide, secrets.HideOnScreen
}
