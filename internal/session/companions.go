package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/mock"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// companions is what runs beside a session's program, and the logs that are followed. It is fixed at the start.
type companions struct {
	// processes are in the order in which they start.
	processes []companion
	// mock is nil if there is none.
	mock *mock.Server
	logs []*sideLog
}

type companion struct {
	pty.Companion
	// name starts a sentence about it.
	name string
	log  *sideLog
}

// mayNeedPortOf says whether the launch may fail for as long as another session's servers run.
func (spec Spec) mayNeedPortOf(other *Session) bool {
	namesPorts := len(spec.Beside) > 0 || spec.Mock != nil && spec.Mock.Port != 0
	return namesPorts && len(other.companions.processes) > 0
}

// prepareCompanions readies all that the spec asks for, and tells the environment where the mock is. Nothing runs yet.
func (s *Session) prepareCompanions() error {
	c := &s.companions
	for _, path := range s.Spec.Logs {
		log, err := followLog(s.Spec.Dir, path)
		if err != nil {
			return err
		}
		c.logs = append(c.logs, log)
	}
	if s.Spec.Mock != nil {
		if err := s.prepareMock(*s.Spec.Mock); err != nil {
			return err
		}
	}
	for i, command := range s.Spec.Beside {
		path, args, err := resolveCommand(command, s.Spec.Dir, s.env.searchPath())
		if err != nil {
			return fault.CodeOf(err).Errorf("beside[%d]: %w", i, err)
		}
		s.secrets.GuessInCommand(command)
		log := newSideLog(fmt.Sprintf("beside[%d], %s", i, fault.Brief(command)))
		process := pty.Companion{Path: path, Args: args, Env: s.env.list(), Dir: s.Spec.Dir, Output: log.add}
		c.add(companion{Companion: process, name: fmt.Sprintf("beside[%d] (%q)", i, fault.Brief(command)), log: log})
	}
	return nil
}

func (c *companions) add(process companion) {
	c.processes, c.logs = append(c.processes, process), append(c.logs, process.log)
}

func (c *companions) forStart() (processes []pty.Companion) {
	for _, process := range c.processes {
		processes = append(processes, process.Companion)
	}
	return processes
}

// close follows the end of the process tree.
func (c *companions) close() {
	if c.mock != nil {
		c.mock.Close()
	}
	for _, log := range c.logs {
		log.stopFollowing()
	}
}

func (s *Session) prepareMock(config mock.Config) error {
	log := newSideLog("mock")
	server, err := mock.Listen(config.Port, mockObserver{s.Secrets(), log})
	if err != nil {
		return fault.Advise(fault.LaunchFailed.Errorf("%w", err), fault.Try("leave out its port, to get a free one"))
	}
	s.companions.mock = server
	s.companions.add(companion{Companion: server.Companion(config.Routes), name: "the mock", log: log})
	s.env.pointAtMock(server.URL, slices.Collect(maps.Keys(s.Spec.Env)))
	return nil
}

type mockObserver struct {
	secrets *secret.Set
	log     *sideLog
}

// Received learns the keys that a request carries.
func (o mockObserver) Received(request mock.Exchange) {
	for name, value := range request.Headers {
		o.secrets.Guess(name, value)
	}
	parameters, _ := url.ParseQuery(request.Query)
	for name := range parameters {
		o.secrets.Guess(name, parameters.Get(name))
		o.secrets.Guess(name, url.QueryEscape(parameters.Get(name)))
	}
}

func (o mockObserver) Logged(text string) { o.log.add([]byte(text)) }

var mockReference = regexp.MustCompile(`\$MOCK_URL\b|\$\{MOCK_URL\}`)

// pointAtMock sets MOCK_URL, and puts it into the variables that the launch has given.
func (e environment) pointAtMock(address string, given []string) {
	for _, name := range given {
		e[name] = mockReference.ReplaceAllLiteralString(e[name], address)
	}
	e["MOCK_URL"] = address
	isProxy := func(name string) bool {
		return strings.EqualFold(name, "http_proxy") || strings.EqualFold(name, "all_proxy")
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(e)), isProxy) {
		return
	}
	// curl and Python would send even a request for this machine to the proxy. Programs differ in which name they read.
	exempt := cmp.Or(e["no_proxy"], e["NO_PROXY"])
	for _, name := range []string{"no_proxy", "NO_PROXY"} {
		if hosts := cmp.Or(e[name], exempt); hosts != "*" {
			e[name] = strings.TrimPrefix(hosts+",127.0.0.1", ",")
		}
	}
}

// companionPatience is how long the companions may take to start, or the mock to take new routes. A short timeout is
// meant for the test's waits.
func (s *Session) companionPatience() time.Duration { return max(s.Spec.Timeout, DefaultTimeout) }

// releaseCompanions runs them, and then the program. If that fails, the caller must close the session.
func (s *Session) releaseCompanions(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, s.companionPatience())
	defer cancel()
	err := s.process.Release(limited, s.settleTime(virtualReach))
	failed, isCompanion := errors.AsType[*pty.CompanionError](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return s.interruption(ctx)
	case !isCompanion:
		return fault.LaunchFailed.Errorf("the program did not start: %w%s", err, launchAdvice(err))
	}

	s.process.DrainCompanions()
	process := s.companions.processes[failed.Index]
	output := ", and wrote nothing"
	if log := process.log.read((*sideLog).forFailure); len(log.Lines) > 0 {
		log.Source = "Its output"
		output = ". " + log.String()
	}
	switch {
	case failed.Exit != nil:
		return fault.LaunchFailed.Errorf("%s %s before the program had started%s",
			process.name, DescribeExit(*failed.Exit), output)
	case failed.Err != nil:
		return fault.LaunchFailed.Errorf("%s did not start: %w%s%s",
			process.name, failed.Err, launchAdvice(failed.Err), output)
	}
	return fault.LaunchFailed.Errorf("%s was still at work after %v, which a longer timeout would allow%s",
		process.name, s.companionPatience(), output)
}

// failedCompanions has a sentence for each.
func (s *Session) failedCompanions() (sentences []string) {
	for i, process := range s.companions.processes {
		if exit, exited := s.process.CompanionExit(i); exited && exit != (pty.Exit{}) {
			sentences = append(sentences, process.name+" "+DescribeExit(exit))
		}
	}
	return sentences
}

// problemsBeside lists the companions that have failed, and the requests that found no route.
func (s *Session) problemsBeside() []string {
	if s.companions.mock == nil {
		return s.failedCompanions()
	}
	s.process.DrainCompanions()
	return append(s.failedCompanions(), s.companions.mock.Problem())
}

// MockURL is "" for a session without a mock.
func (s *Session) MockURL() string {
	if s.companions.mock == nil {
		return ""
	}
	return s.companions.mock.URL
}

// MockExchanges gives the requests that are kept, and how many older ones were dropped. The session must have a mock.
func (s *Session) MockExchanges() (kept []mock.Exchange, dropped int) {
	s.process.DrainCompanions()
	return s.companions.mock.Exchanges()
}

// SetMockRoutes returns once they are in force. The session must have a mock.
func (s *Session) SetMockRoutes(ctx context.Context, routes []mock.Route) error {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	limited, cancel := context.WithTimeout(ctx, s.companionPatience())
	defer cancel()
	if err := s.companions.mock.SetRoutes(limited, routes); err != nil {
		return cmp.Or(s.interruption(ctx), fault.IOError.Errorf("the mock has failed: %w", err))
	}
	return nil
}
