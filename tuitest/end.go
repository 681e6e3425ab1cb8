package tuitest

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// FailOnCrash fails the test if the program exited with a code other than 0, or died of a signal other than SIGINT,
// SIGTERM or SIGHUP, unless ExpectExit or ExpectSignal said so. Without this option that is only logged.
func FailOnCrash() Option { return func(l *launch) { l.failOnCrash = true } }

// ExpectSignal waits until the program has ended, and checks that it died of a signal such as "SIGKILL".
func (term *Terminal) ExpectSignal(name string) {
	term.t.Helper()
	if term.awaitEnd("ExpectSignal").Text("signal") != name {
		term.fail("ExpectSignal", "the program was not ended by "+name)
	}
}

func (term *Terminal) awaitEnd(method string) rawjson.Object {
	term.t.Helper()
	term.endJudged = true
	return term.call(method, "wait_for", rawjson.NewMember("exit", true))
}

// conclude judges the program's end, and leaves the evidence of a failed test.
func (term *Terminal) conclude(failOnCrash bool) {
	term.t.Helper()
	command := term.session.Spec.Command
	if failOnCrash && !term.t.Failed() {
		// A program that prints its last message and then crashes has not crashed yet when a wait sees that message.
		_, _ = term.session.Advance(context.Background(), 0)
	}
	exit, exited := term.session.Exit()
	askedFor := []syscall.Signal{0, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}
	if exited && !term.endJudged && !term.t.Failed() && (exit.Signal == 0 && exit.Code != 0 || !slices.Contains(askedFor, exit.Signal)) {
		<-term.session.Ended()
		if failOnCrash {
			term.t.Errorf("%s %s; if it should, say so with ExpectExit or ExpectSignal", command, session.DescribeExit(exit))
		} else {
			term.t.Logf("%s %s; the option FailOnCrash makes that a failure", command, session.DescribeExit(exit))
		}
	}
	if !term.t.Failed() {
		return
	}
	if !term.shown {
		term.t.Logf("the terminal of %s at the test's end:%s", command, term.picture())
	}
	folder, set := os.LookupEnv("TUITEST_TRACES")
	if !set {
		folder = "tui-traces"
	}
	if folder != "" {
		term.t.Logf("%s", term.writeTrace(folder))
	}
}

// writeTrace says where the trace is, or why there is none.
func (term *Terminal) writeTrace(folder string) string {
	name := regexp.MustCompile(`\W+`).ReplaceAllString(nameOf(term.t), "-")
	path := filepath.Join(folder, name[:min(len(name), 50)]+"-"+strings.ToLower(rand.Text()[:8])+".html")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "no trace: " + err.Error()
	}
	result, problem := term.try("export_session", rawjson.NewMember("path", path))
	if problem != "" {
		return "no trace: " + problem
	}
	return "trace: " + result.Text("path")
}

// nameOf tolerates a stand-in that embeds a nil testing.TB, as tests of a test helper use, and does not define Name.
func nameOf(t testing.TB) (name string) {
	defer func() {
		if recover() != nil {
			name = "test"
		}
	}()
	return t.Name()
}
