package tui

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/config"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

const everyField = `{"type":"object","properties":{"s":{"type":["string","null"],"description":"漢字"},"b":{"type":"boolean"},
	"m":{"type":"array","items":{"enum":["a","b"]}},"o":{"$ref":"#"},"l":{"type":"array","items":{"$ref":"#"}}}}`

// browsing returns an app on its main screen, connected to a server with so many tools.
func browsing(t testing.TB, tools int) *app {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	for i := range tools {
		server.AddTool(&mcp.Tool{Name: fmt.Sprint("tool", i), Description: strings.Repeat("long ", 99), InputSchema: json.RawMessage(everyField)},
			func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{StructuredContent: r.Params.Arguments}, nil
			})
	}
	endpoint := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(endpoint.Close)
	journal := client.NewJournal(nil)
	session, err := client.Connect(t.Context(), client.Target{URL: endpoint.URL}, client.Options{Journal: journal})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	a := &app{ctx: t.Context(), width: 200, height: 50, link: &link{journal: journal, session: session}}
	a.push(newBrowseScreen(a, a.link, nil))
	settle(a, a.flush())
	return a
}

// settle runs commands, and those that follow from them, to their end.
func settle(a *app, command tea.Cmd) {
	if command == nil {
		return
	}
	switch msg := command().(type) {
	case tea.BatchMsg:
		for _, command := range msg {
			settle(a, command)
		}
	case update:
		_, next := a.Update(msg)
		settle(a, next)
	}
}

func TestNoKeysOrSizeMakeAScreenOverflow(t *testing.T) {
	// Exports land in the folder, and no clipboard program is found.
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "")
	var presses []tea.KeyPressMsg
	for _, code := range []rune{tea.KeyEnter, tea.KeyEnter, tea.KeyEscape, tea.KeyTab, tea.KeyUp, tea.KeyDown, tea.KeyDown,
		tea.KeyLeft, tea.KeyRight, tea.KeySpace, tea.KeyBackspace, tea.KeyPgDown, tea.KeyEnd} {
		presses = append(presses, tea.KeyPressMsg{Code: code})
	}
	for _, r := range "aaaexnrjocud" {
		presses = append(presses, tea.KeyPressMsg{Code: r, Mod: tea.ModCtrl})
	}
	for _, r := range "/Raxeivcp2?漢" {
		presses = append(presses, tea.KeyPressMsg{Code: r, Text: string(r)})
	}
	a, random := browsing(t, 3), rand.New(rand.NewPCG(5, 2))
	for step := range 1800 {
		if step%60 == 0 {
			a.screens = a.screens[:1]
			a.screens[0].(*browseScreen).tab = 0
		}
		switch step % 600 {
		case 0:
			a.push(newSamplingScreen(question[client.SamplingReply]{app: a}, &client.Sampling{SystemPrompt: strings.Repeat("line\n", 99), Tools: []client.Item{{Name: "t"}}}))
		case 120, 240:
			a.push(newElicitationScreen(question[client.ElicitationReply]{app: a}, &client.Elicitation{Schema: json.RawMessage(everyField)}))
		case 360:
			a.push(newElicitationScreen(question[client.ElicitationReply]{app: a}, &client.Elicitation{Mode: "url", URL: "http://xn--a/" + strings.Repeat("x", 999)}))
		}
		if step%7 == 0 {
			a.Update(tea.WindowSizeMsg{Width: minWidth + random.IntN(130), Height: minHeight + random.IntN(30)})
		}
		_, command := a.Update(presses[random.IntN(len(presses))])
		settle(a, command)
		rows := a.frame()
		for _, row := range rows {
			if row.Width() > a.width || len(rows) != a.height {
				t.Fatalf("step %d, at %dx%d:\n%s", step, a.width, a.height, ui.Render(rows, 1000, 1000))
			}
		}
	}
}

// BenchmarkScroll is a key and a frame at 200x50. Its cost should not depend on the length of the list.
func BenchmarkScroll(b *testing.B) {
	for _, tools := range []int{50, 1000} {
		b.Run(fmt.Sprint(tools, " tools"), func(b *testing.B) {
			a := browsing(b, tools)
			for step := 0; b.Loop(); step++ {
				key := tea.KeyPressMsg{Code: tea.KeyDown}
				if step%tools == tools-1 {
					key.Code = tea.KeyHome
				}
				a.Update(key)
				a.View()
			}
		})
	}
}

func TestHelpOpensOnce(t *testing.T) {
	a := browsing(t, 1)
	for _, want := range []int{2, 1} {
		if a.Update(tea.KeyPressMsg{Code: tea.KeyF1}); len(a.screens) != want {
			t.Fatalf("%d screens, want %d", len(a.screens), want)
		}
	}
}

func TestForgettingAConnectionKeepsThePlaceInTheList(t *testing.T) {
	t.Setenv("MCP_TUI_HOME", t.TempDir())
	for _, name := range []string{"d", "c", "b", "a"} {
		if err := config.Save(client.Target{Command: name}); err != nil {
			t.Fatal(err)
		}
	}
	a := &app{ctx: t.Context()}
	a.Init()
	for _, r := range "2xx" {
		_, command := a.Update(tea.KeyPressMsg{Code: r, Text: string(r)})
		settle(a, command)
	}
	if left, err := config.Saved(); len(left) != 2 || left[0].Command != "a" || left[1].Command != "d" {
		t.Errorf("left %v, %v", left, err)
	}
}
