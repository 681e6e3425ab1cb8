package scenario

import (
	"os"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

func TestTheFirstScenarioOfThePageOnServersPasses(t *testing.T) {
	testenv.VirtualClock(t)
	p := newProject(t)
	p.env = []string{pathWith(testenv.Program(t, "node"))}
	client, _ := os.ReadFile(example("chat/chat.mjs"))
	p.write("chat.mjs", string(client))
	p.write("a.yaml", blocksOf(t, "servers.md", "# Programs that talk to a server")[0].text)
	p.has(p.run(0, "test", "a.yaml"), "1 passed")
}
