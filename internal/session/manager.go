package session

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

// The defaults of a server's settings.
const (
	DefaultMaxSessions = 8
	DefaultTTL         = 900 * time.Second
)

// Config is a Manager's settings.
type Config struct {
	// MaxSessions is DefaultMaxSessions if 0.
	MaxSessions int
	// TTL is how long a session may go unused; 0 is for ever.
	TTL time.Duration
	// QuietWindow settles by silence alone, as where the kernel cannot be asked.
	QuietWindow bool
	// Logger may be nil. Nothing that was typed or shown is logged.
	Logger *slog.Logger
}

// Manager is a set of sessions. Its methods are safe for concurrent use.
type Manager struct {
	config Config
	// launching is held from the check of the cap until the new session is listed, except while its companions start.
	launching sync.Mutex
	closing   sync.WaitGroup

	mutex   sync.Mutex
	entries []*entry
	reaped  reapLog
	// former has the IDs of the sessions that went last, for whatever reason.
	former   []string
	changed  chan struct{}
	shutDown bool

	outsideWork []outsideWork
}

type entry struct {
	*Session
	ttl       time.Duration
	users     int
	idleSince time.Time
	idleTimer *time.Timer
}

// NewManager returns an empty set. The caller must Shutdown it.
func NewManager(config Config) *Manager {
	if config.MaxSessions == 0 {
		config.MaxSessions = DefaultMaxSessions
	}
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	return &Manager{config: config, changed: make(chan struct{})}
}

// Launch starts a session, which is held as by Acquire. Nothing is replaced or reaped unless the program starts.
func (m *Manager) Launch(spec Spec) (s *Session, release func(), err error) {
	return m.LaunchWithin(context.Background(), spec)
}

// LaunchWithin is Launch that stops waiting for the program's companions when ctx ends. Where those of a session that is
// to be replaced may hold their ports, that is closed first.
func (m *Manager) LaunchWithin(ctx context.Context, spec Spec) (s *Session, release func(), err error) {
	if same, err := m.Peek(spec.ID); err == nil && spec.mayNeedPortOf(same) {
		_ = m.Close(same)
	}
	added, displaced, err := m.startAndList(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	m.config.Logger.Debug("session launched", "session", spec.ID, "pid", added.PID())
	if m.config.Logger.Enabled(context.Background(), slog.LevelDebug) {
		go func() { _ = fault.Guard("the debug log", func() { m.logChanges(added.Session) }) }()
	}
	if displaced != nil {
		displaced.endProcesses()
	}
	return added.Session, m.releaser(added), nil
}

func (m *Manager) startAndList(ctx context.Context, spec Spec) (added, displaced *entry, err error) {
	m.launching.Lock()
	defer m.launching.Unlock()
	m.mutex.Lock()
	_, err = m.makeRoomFor(spec.ID)
	m.mutex.Unlock()
	if err != nil {
		return nil, nil, err
	}
	s, err := start(spec, m.config, m.removeBroken)
	if err != nil {
		return nil, nil, err
	}
	if len(s.companions.processes) > 0 {
		// A database may take seconds to start, which other launches need not wait for.
		m.launching.Unlock()
		err = s.releaseCompanions(ctx)
		m.launching.Lock()
	}
	if err == nil {
		added, displaced, err = m.list(s)
	}
	if err != nil {
		s.endProcesses()
	}
	return added, displaced, err
}

func (m *Manager) list(s *Session) (added, displaced *entry, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	spec := s.Spec
	switch displaced, err = m.makeRoomFor(spec.ID); {
	case err != nil:
		return nil, nil, err
	case displaced == nil:
	case displaced.Spec.ID == spec.ID:
		m.remove(displaced, "it was replaced by a new launch")
	default:
		m.reap(displaced, "its program had exited, and a new session needed its place")
	}
	added = &entry{Session: s, ttl: *cmp.Or(spec.TTL, &m.config.TTL), users: 1}
	m.entries = append(m.entries, added)
	for _, work := range m.outsideWork {
		work.holdBack(s)
	}
	m.reaped.forget(spec.ID)
	m.notify()
	return added, displaced, nil
}

// makeRoomFor picks the session that a launch would displace, if any.
func (m *Manager) makeRoomFor(id string) (*entry, error) {
	if m.shutDown {
		return nil, fault.LaunchFailed.Errorf("the server is shutting down")
	}
	if same := m.find(id); same != nil || len(m.entries) < m.config.MaxSessions {
		return same, nil
	}
	for _, e := range m.entries {
		if _, exited := e.Exit(); exited {
			return e, nil
		}
	}
	return nil, fault.Advise(fault.SessionLimit.Errorf("the limit of %d sessions is reached, and all are running (%s)", m.config.MaxSessions, m.quotedIDs()),
		fault.Try("close one with %s", fault.Tool("close_session")), fault.Try("raise %s", fault.MaxSessions()))
}

// Acquire finds a session, or the only one if id is empty, and keeps it from being reaped as idle until release.
func (m *Manager) Acquire(id string) (s *Session, release func(), err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	e, err := m.lookUp(id)
	if err != nil {
		return nil, nil, err
	}
	e.users++
	if e.idleTimer != nil {
		e.idleTimer.Stop()
	}
	return e.Session, m.releaser(e), nil
}

// Peek finds a session without counting as a use of it.
func (m *Manager) Peek(id string) (*Session, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	e, err := m.lookUp(id)
	if err != nil {
		return nil, err
	}
	return e.Session, nil
}

func (m *Manager) lookUp(id string) (*entry, error) {
	switch {
	case id == "" && len(m.entries) == 1:
		return m.entries[0], nil
	case id == "" && len(m.entries) > 1:
		return nil, fault.Advise(fault.AmbiguousSession.Errorf("there are %d sessions: %s", len(m.entries), m.quotedIDs()),
			fault.Try("give one as %s", fault.Argument("session_id")))
	case id == "":
		return nil, fault.Advise(fault.NoSession.Errorf("no active session%s", m.reaped.explainLatest()), LaunchOne())
	}
	if e := m.find(id); e != nil {
		return e, nil
	}
	if len(m.entries) > 0 {
		return nil, fault.NoSession.Errorf("no active session %q%s; the sessions are %s", id, m.reaped.explain(id), m.quotedIDs())
	}
	return nil, fault.Advise(fault.NoSession.Errorf("no active session %q%s", id, m.reaped.explain(id)), LaunchOne())
}

// LaunchOne is the remedy for having no session.
func LaunchOne() fault.Option { return fault.Try("start one with %s", fault.Tool("launch_tui")) }

func (m *Manager) find(id string) *entry {
	if i := slices.IndexFunc(m.entries, func(e *entry) bool { return e.Spec.ID == id }); i >= 0 {
		return m.entries[i]
	}
	return nil
}

func (m *Manager) quotedIDs() string {
	ids := make([]string, len(m.entries))
	for i, e := range m.entries {
		ids[i] = strconv.Quote(e.Spec.ID)
	}
	return strings.Join(ids, ", ")
}

func (m *Manager) releaser(e *entry) func() {
	return sync.OnceFunc(func() {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		if e.users--; e.users > 0 || e.ttl == 0 || e.life.Err() != nil {
			return
		}
		e.idleSince = time.Now()
		if e.idleTimer == nil {
			e.idleTimer = time.AfterFunc(e.ttl, func() { m.expire(e) })
		} else {
			e.idleTimer.Reset(e.ttl)
		}
	})
}

func (m *Manager) expire(e *entry) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	// A call may have come while this waited for the lock.
	if e.users == 0 && time.Since(e.idleSince) >= e.ttl {
		m.reap(e, fmt.Sprintf("it was idle for its time to live of %v s", e.ttl.Seconds()))
	}
}

func (m *Manager) removeBroken(s *Session, cause error) {
	// The session may be so new that it is not listed yet.
	m.launching.Lock()
	defer m.launching.Unlock()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.config.Logger.Error("emulator failed", "session", s.Spec.ID, "error", cause)
	if e := m.find(s.Spec.ID); e != nil && e.Session == s {
		m.reap(e, cause.Error())
	}
}

// reap removes a session on the server's own account.
func (m *Manager) reap(e *entry, reason string) {
	if e.life.Err() == nil {
		m.reaped.add(e.Spec.ID, reason)
		m.remove(e, reason)
	}
}

// remove unlists a session, ends its waits, and starts its teardown.
func (m *Manager) remove(e *entry, reason string) {
	m.config.Logger.Debug("session removed", "session", e.Spec.ID, "reason", reason)
	m.entries = slices.DeleteFunc(m.entries, func(other *entry) bool { return other == e })
	m.former = append(m.former[max(len(m.former)-maxReapings, 0):], e.Spec.ID)
	if e.idleTimer != nil {
		e.idleTimer.Stop()
	}
	e.endLife(fault.NoSession.Errorf("no active session %q: %s", e.Spec.ID, reason))
	m.closing.Go(func() {
		e.endProcesses()
		if err := e.process.Leftovers(); err != nil {
			m.config.Logger.Warn("a session left processes behind", "session", e.Spec.ID, "error", err)
		}
		e.Spec.RemoveScratch()
	})
	m.notify()
}

// Close removes a session, and returns once its process tree is gone. The error says what could not be ended.
func (m *Manager) Close(s *Session) error {
	m.mutex.Lock()
	if e := m.find(s.Spec.ID); e != nil && e.Session == s {
		m.remove(e, "it was closed")
	}
	m.mutex.Unlock()
	s.endProcesses()
	s.Spec.RemoveScratch()
	if err := s.process.Leftovers(); err != nil {
		return fault.IOError.Errorf("the session is closed, but %w", err)
	}
	return nil
}

// Shutdown closes every session, and refuses new ones.
func (m *Manager) Shutdown() {
	m.launching.Lock()
	m.mutex.Lock()
	m.shutDown = true
	for len(m.entries) > 0 {
		m.remove(m.entries[0], "the server is shutting down")
	}
	m.mutex.Unlock()
	m.launching.Unlock()
	m.closing.Wait()
}

// Sessions lists the sessions in launch order, with a channel that is closed when the list changes.
func (m *Manager) Sessions() ([]*Session, <-chan struct{}) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	sessions := make([]*Session, len(m.entries))
	for i, e := range m.entries {
		sessions[i] = e.Session
	}
	return sessions, m.changed
}

// Had says whether a session that has gone had this ID.
func (m *Manager) Had(id string) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Contains(m.former, id)
}

// TakeReaped gives the reason for each session that was reaped since it was last called.
func (m *Manager) TakeReaped() map[string]string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.reaped.takeUnlisted()
}

func (m *Manager) notify() {
	close(m.changed)
	m.changed = make(chan struct{})
}
