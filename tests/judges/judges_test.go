// Package judges holds the binary to the MCP project's own conformance suite and inspector.
package judges

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

const older, newer = "2025-11-25", "2026-07-28"

func TestMain(m *testing.M) { harness.Main(m) }

// judge returns the path of a program that package.json lists.
func judge(t *testing.T, name string) string {
	t.Helper()
	path, _ := filepath.Abs(filepath.Join("node_modules", ".bin", name))
	if _, err := os.Stat(path); err != nil {
		testenv.Missing(t, name+" (npm ci --prefix tests/judges)")
	}
	if exec.Command("node", "-e", "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)").Run() != nil {
		testenv.Missing(t, "Node 22")
	}
	return path
}

// runScenario requires that a scenario makes checks, and that none fails except those that it could not make.
// It returns the suite's own verdict, which also counts warnings and the client's exit status.
func runScenario(t *testing.T, words []string, env ...string) error {
	t.Helper()
	dir := t.TempDir()
	command := exec.Command(words[0], append(words[1:], "--output-dir", dir, "--timeout", "120000")...)
	command.Env = append(harness.Environment(dir), env...)
	output, verdict := command.CombinedOutput()
	var checks []struct{ ID, Status, ErrorMessage string }
	reports, _ := filepath.Glob(filepath.Join(dir, "*", "checks.json"))
	// A scenario's name may start with a folder.
	nested, _ := filepath.Glob(filepath.Join(dir, "*", "*", "checks.json"))
	if reports = append(reports, nested...); len(reports) == 1 {
		report, _ := os.ReadFile(reports[0])
		_ = json.Unmarshal(report, &checks)
	}
	passed := 0
	for _, check := range checks {
		switch {
		case check.Status == "SUCCESS":
			passed++
		// These call tools that only the suite's own sample server has.
		case check.Status == "FAILURE" && !strings.HasPrefix(check.ErrorMessage, "Not testable: server does not list the diagnostic tool"):
			t.Errorf("%s: %s", check.ID, check.ErrorMessage)
		}
	}
	if t.Logf("%d checks passed", passed); passed == 0 || t.Failed() {
		t.Errorf("the suite said:\n%.6000s", output)
	}
	if verdict != nil {
		return fmt.Errorf("%w:\n%s", verdict, output[max(0, len(output)-3000):])
	}
	return nil
}

// serveWithToken starts a daemon, behind a loopback proxy that adds its token and leaves Host and Origin alone.
func serveWithToken(t *testing.T) string {
	home := harness.Folder(t)
	daemon := exec.Command(harness.Binary(t), "serve")
	daemon.Env = append(harness.Environment(home), discovery.Variable+"="+home)
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = daemon.Process.Signal(syscall.SIGTERM); _ = daemon.Wait() })
	var record discovery.Record
	harness.Eventually(t, "the daemon is listening", func() bool {
		var err error
		record, err = discovery.Home(home).Read()
		return err == nil
	})
	target, _ := url.Parse(record.URL())
	proxy := httptest.NewServer(&httputil.ReverseProxy{FlushInterval: -1, Rewrite: func(request *httputil.ProxyRequest) {
		request.SetURL(target)
		request.Out.Host = request.In.Host
		request.Out.Header.Set("Authorization", "Bearer "+record.Token)
	}})
	t.Cleanup(proxy.Close)
	return proxy.URL + "/mcp"
}

// The scenarios left out need tools, prompts or resources with the suite's own names.
func TestTheServerConforms(t *testing.T) {
	conformance, address := judge(t, "conformance"), serveWithToken(t)
	both := []string{"tools-list", "resources-list", "prompts-list", "completion-complete", "server-sse-multiple-streams", "dns-rebinding-protection"}
	for version, scenarios := range map[string][]string{
		older: {"server-initialize", "server-session-lifecycle", "ping", "logging-set-level", "resources-subscribe", "resources-unsubscribe"},
		newer: {"server-stateless", "caching", "http-header-validation", "sep-2164-resource-not-found", "input-required-result-unsupported-methods"},
	} {
		for _, scenario := range slices.Concat(both, scenarios) {
			t.Run(version+"/"+scenario, func(t *testing.T) {
				t.Parallel()
				var env []string
				if scenario == "server-stateless" {
					env = append(env, "NODE_OPTIONS=--import ./patient.mjs")
				}
				_ = runScenario(t, []string{conformance, "server", "--url", address, "--spec-version", version, "--scenario", scenario}, env...)
			})
		}
	}
}

// The scenarios left out, here and below, are for extensions that inspect does not support.
func TestInspectConforms(t *testing.T) {
	judgeInspect(t, "", map[string][]string{
		older: {"initialize", "tools_call", "elicitation-sep1034-client-defaults", "sse-retry", "json-schema-2020-12-preservation"},
		newer: {
			"tools_call", "request-metadata", "sep-2322-client-request-state", "http-standard-headers", "http-custom-headers",
			"http-invalid-tool-headers", "json-schema-ref-no-deref", "json-schema-2020-12-preservation",
		},
	})
}

// A scenario that is for both protocols runs with one: only the step-up depends on the handshake.
func TestInspectSignsIn(t *testing.T) {
	judgeInspect(t, "auth/", map[string][]string{
		"2025-03-26": {"2025-03-26-oauth-metadata-backcompat", "2025-03-26-oauth-endpoint-fallback"},
		older: {
			"metadata-default", "metadata-var1", "metadata-var2", "metadata-var3", "basic-cimd", "pre-registration", "scope-step-up",
			"token-endpoint-auth-basic", "token-endpoint-auth-post", "token-endpoint-auth-none",
		},
		newer: {
			"scope-from-www-authenticate", "scope-from-scopes-supported", "scope-omitted-when-undefined", "scope-step-up", "scope-retry-limit",
			"resource-mismatch", "offline-access-scope", "offline-access-not-supported", "authorization-server-migration",
			"iss-supported", "iss-not-advertised", "iss-supported-missing", "iss-wrong-issuer", "iss-unexpected", "iss-normalized",
			"metadata-issuer-mismatch",
		},
	})
}

func judgeInspect(t *testing.T, prefix string, scenariosByVersion map[string][]string) {
	conformance := judge(t, "conformance")
	// The suite's mock servers listen on every interface, so they get a network with nothing but loopback.
	isolated := []string{"unshare", "--map-root-user", "--net", "sh", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"`, "sh"}
	if exec.Command(isolated[0], append(isolated[1:], "true")...).Run() != nil {
		testenv.Missing(t, "unshare and ip, with permission to make a network namespace")
	}
	for version, scenarios := range scenariosByVersion {
		for _, scenario := range scenarios {
			t.Run(version+"/"+scenario, func(t *testing.T) {
				t.Parallel()
				verdict := runScenario(t, slices.Concat(isolated, []string{
					conformance, "client", "--command", "node inspect-client.mjs", "--spec-version", version, "--scenario", prefix + scenario,
				}), "BINARY="+harness.Build(t, "./cmd/mcp-tui-test"))
				if verdict != nil {
					t.Error(verdict)
				}
			})
		}
	}
}

func TestTheOfficialInspectorFindsNoFault(t *testing.T) {
	inspector := judge(t, "mcp-inspector")
	for _, toolset := range []string{"full", "classic", "control"} {
		t.Run(toolset, func(t *testing.T) {
			t.Parallel()
			var complaints strings.Builder
			command := exec.Command(inspector, "--cli", harness.Binary(t), "-e", "MCP_TUI_TOOLSET="+toolset, "--method", "tools/list", "--strict")
			command.Env, command.Stderr = harness.Environment(t.TempDir()), &complaints
			output, err := command.Output()
			var listing struct{ Tools []json.RawMessage }
			_ = json.Unmarshal(output, &listing)
			if want := map[string]int{"full": 27, "classic": 12, "control": 6}[toolset]; err != nil || len(listing.Tools) != want || complaints.Len() > 0 {
				t.Errorf("%d tools, %v: %s", len(listing.Tools), err, &complaints)
			}
		})
	}
}
