package session

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
)

// How many lines of each log go into a failure, and into the trace with one call.
const (
	logLinesInFailure = 30
	logLinesInCall    = 200
)

// sideLog is text that does not go to the terminal: that of a file, a command beside the program, or the mock.
type sideLog struct {
	mutex sync.Mutex
	tail  record.LogTail
	// file is nil unless it is a file's. unreadable is why the last look at that failed.
	file       *files.Follower
	unreadable error
}

func newSideLog(source string) *sideLog {
	return &sideLog{tail: record.LogTail{Source: plain.Line(source)}}
}

// followLog starts at the end of a file. A relative path starts at dir.
func followLog(dir, path string) (*sideLog, error) {
	name, path := path, Resolve(dir, path)
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		name = relative
	}
	file, err := files.Follow(path)
	if err != nil {
		return nil, fault.InvalidArgument.Errorf("logs has a file that cannot be followed: %w", err)
	}
	log := newSideLog(name)
	log.file = file
	return log, nil
}

func (l *sideLog) add(output []byte) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.tail.Add(output)
}

// read brings the log up to date, and gives what take makes of it.
func (l *sideLog) read(take func(*sideLog) record.Log) record.Log {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.catchUp()
	return take(l)
}

func (l *sideLog) catchUp() {
	if l.file != nil {
		var added []byte
		added, l.unreadable = l.file.Read()
		l.tail.Add(added)
	}
}

// stopFollowing reads the file for the last time. It may then be removed, or be another program's log.
func (l *sideLog) stopFollowing() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.catchUp()
	l.file = nil
}

func (l *sideLog) sinceLastCall() record.Log { return l.tail.TakeNew(logLinesInCall) }

// forFailure also tells of a file that cannot be read, since its name may be misspelt.
func (l *sideLog) forFailure() record.Log {
	log := l.tail.Last(logLinesInFailure)
	if errors.Is(l.unreadable, fs.ErrNotExist) {
		log.Lines = append(log.Lines, "(there is no such file)")
	} else if l.unreadable != nil {
		log.Lines = append(log.Lines, "("+plain.Line(l.unreadable.Error())+")")
	}
	return log
}

// readLogs gives the logs of which take makes any lines.
func (s *Session) readLogs(take func(*sideLog) record.Log) (logs []record.Log) {
	s.process.DrainCompanions()
	for _, log := range s.companions.logs {
		if taken := log.read(take); len(taken.Lines) > 0 {
			logs = append(logs, taken)
		}
	}
	return logs
}

// Logs gives the last lines that have come since the launch from the followed files, the commands beside the program
// and the mock, each under its name. It ends with those of them that have failed, and is "" if there is nothing.
func (s *Session) Logs() string {
	var texts []string
	for _, log := range s.readLogs((*sideLog).forFailure) {
		texts = append(texts, log.String())
	}
	return strings.Join(append(texts, s.failedCompanions()...), "\n")
}
