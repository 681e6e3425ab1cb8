//go:build linux && (amd64 || arm64)

package clock

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"syscall"
	"time"
	"unsafe"
)

// The kernel stamps files with the real date. The supervisor remembers what the program's date was at each real moment,
// and translates the stamps whenever the program asks for them. Files from before the launch keep their times.

const (
	// While the clock stands, stamps keep their order at this scale: a real millisecond is about a nanosecond.
	standingScale = 1 << 20
	// Past this many periods, the older ones are thinned out.
	maxPeriods = 1 << 16
)

// period is a stretch of real time in which the program's date stood, or ran at real speed.
type period struct {
	// firstStamp is the earliest that the kernel can give to a file in it.
	firstStamp time.Duration
	// elapsed and date are the program's, at the start.
	elapsed, date time.Duration
	// flowsFrom is the real date at the start, or 0 if the clock stood.
	flowsFrom time.Duration
}

// fileTimes is what is needed to translate stamps.
type fileTimes struct {
	periods []period
	// lastIsInUse means that a file may have the kernel's present stamp, and must stay in the last period.
	lastIsInUse bool
	// given holds the times that the tree has set itself, which are by its clock already.
	given map[time.Duration]bool
}

// noteDate begins a new period, if the date has moved on from the last.
func (s *Supervisor) noteDate() {
	f, flowing := &s.fileTimes, s.page.flowing.Load() != 0
	next := period{elapsed: s.page.Elapsed()}
	next.date = s.page.origin(clockRealtime) + next.elapsed
	if flowing {
		next.flowsFrom = kernelTime(clockRealtime)
	}
	var last period
	if len(f.periods) > 0 {
		last = f.periods[len(f.periods)-1]
		standsStill := !flowing && last.flowsFrom == 0 && last.date == next.date
		flowsOn := flowing && last.flowsFrom != 0 && (last.dateAt(next.flowsFrom)-next.date).Abs() < 2*grain
		if standsStill || flowsOn {
			return
		}
	}
	if next.firstStamp = kernelTime(clockRealtimeCoarse); f.lastIsInUse {
		next.firstStamp, f.lastIsInUse = s.awaitNewStamp(), false
	}
	if next.firstStamp <= last.firstStamp {
		// The kernel's stamps are too coarse to tell the two apart.
		next.firstStamp = last.firstStamp
		f.periods = f.periods[:len(f.periods)-1]
	}
	f.periods = append(f.periods, next)
	f.thinOut()
}

func (f *fileTimes) thinOut() {
	if len(f.periods) < maxPeriods {
		return
	}
	const older = maxPeriods / 2
	for i := range older / 2 {
		f.periods[i] = f.periods[2*i]
	}
	f.periods = slices.Delete(f.periods, older/2, older)
}

// awaitNewStamp gives a stamp that is later than every file's, and that no file will be earlier than from now on. Since
// Linux 6.13 a file whose stamp has been read gets a finer one at once. Before that, this waits for the kernel's tick.
func (s *Supervisor) awaitNewStamp() time.Duration {
	touch := func() time.Duration {
		var file syscall.Stat_t
		_, _, errno := syscall.RawSyscall6(syscall.SYS_UTIMENSAT, uintptr(s.files.Page), 0, 0, 0, 0, 0)
		if errno != 0 || syscall.Fstat(s.files.Page, &file) != nil {
			return kernelTime(clockRealtimeCoarse)
		}
		return time.Duration(file.Ctim.Nano())
	}
	for old := touch(); ; {
		if stamp := touch(); stamp != old {
			return stamp
		}
		_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 100_000}, nil)
	}
}

func (p period) dateAt(stamp time.Duration) time.Duration {
	if p.flowsFrom != 0 {
		return p.date + max(stamp-p.flowsFrom, 0)
	}
	return p.date + (stamp-p.firstStamp)/standingScale
}

// dateOf gives a stamp by the program's clock. The same stamp always gives the same date, and never one that is yet to come.
func (s *Supervisor) dateOf(stamp time.Duration) time.Duration {
	f := &s.fileTimes
	if stamp < f.periods[0].firstStamp || f.given[stamp] || stamp > kernelTime(clockRealtime) {
		return stamp
	}
	s.noteDate()
	later, _ := slices.BinarySearchFunc(f.periods, stamp, func(p period, stamp time.Duration) int {
		return cmp.Or(cmp.Compare(p.firstStamp, stamp), -1)
	})
	own := f.periods[later-1]
	date := own.dateAt(stamp)
	if later == len(f.periods) {
		s.page.raise(own.elapsed + date - own.date)
		f.lastIsInUse = f.lastIsInUse || stamp >= kernelTime(clockRealtimeCoarse) || stamp == own.firstStamp
	} else if next := f.periods[later].date; next > own.date {
		date = min(date, next)
	}
	return date
}

// timesLayout says where a call's result has its times. Each is 64 bits of seconds, and then nanoseconds in the low 32.
type timesLayout struct{ offset, count uint64 }

var (
	statTimes  = timesLayout{offset: uint64(unsafe.Offsetof(syscall.Stat_t{}.Atim)), count: 3}
	statxTimes = timesLayout{offset: 64, count: 4}
)

// statCall describes a call that tells of a file: which of its arguments are what, or noArg.
type statCall struct {
	fd, path, flags, result int
	// fixedFlags stands in for an argument.
	fixedFlags uint64
	layout     timesLayout
}

const noArg = -1

func showsFileTimes(c statCall) call {
	return call{handle: func(s *Supervisor, t *thread) {
		if !s.mayBeNew(t, c) {
			t.proceed()
			return
		}
		address := t.arg(c.result) + c.layout.offset
		t.follow(func() {
			if t.result() == 0 {
				s.translateTimes(t, address, c.layout.count)
			}
		})
	}}
}

const atWorkingFolder, atNoFollow = -100, 0x100 // AT_FDCWD and AT_SYMLINK_NOFOLLOW

// mayBeNew looks at the file that a thread asks about. Most are old or missing, and that costs far less than a second stop.
func (s *Supervisor) mayBeNew(t *thread, c statCall) bool {
	fd, name, flags := atWorkingFolder, "", c.fixedFlags
	if c.fd != noArg {
		fd = int(t.intArg(c.fd))
	}
	if c.flags != noArg {
		flags = t.arg(c.flags)
	}
	if c.path != noArg {
		var whole bool
		// These lead elsewhere for each process that asks.
		if name, whole = t.readName(t.arg(c.path)); !whole || hasPrefix(name, "/proc/") || hasPrefix(name, "/dev/") {
			return true
		}
	}
	path := "/proc/" + strconv.Itoa(t.tid)
	switch {
	case hasPrefix(name, "/"):
		path += "/root"
	case fd == atWorkingFolder:
		path += "/cwd"
	default:
		path += "/fd/" + strconv.Itoa(fd)
	}
	stat := syscall.Stat
	if name != "" {
		if path += "/" + name; flags&atNoFollow != 0 {
			stat = syscall.Lstat
		}
	}
	var file syscall.Stat_t
	if err := stat(path, &file); err != nil {
		return !errors.Is(err, syscall.ENOENT)
	}
	return time.Duration(max(file.Ctim.Nano(), file.Atim.Nano())) >= s.fileTimes.periods[0].firstStamp
}

func (s *Supervisor) translateTimes(t *thread, address, count uint64) {
	var times [4]splitTime
	memory := bytesOf(&times)[:count*uint64(unsafe.Sizeof(times[0]))]
	if !t.read(address, memory) {
		return
	}
	stamps := times
	for i := range count {
		if stamp, valid := inTimespec.join(stamps[i]); valid && stamp != Never {
			times[i] = inTimespec.split(s.dateOf(stamp))
		}
	}
	if times != stamps {
		t.write(address, memory)
	}
}

// opensFile is a call whose flags say whether the file is about to be written.
func opensFile(flagsArg int) call {
	writing := anyBit(flagsArg, syscall.O_CREAT|syscall.O_TRUNC|syscall.O_APPEND)
	return call{handle: (*Supervisor).noteFileWritten, when: []condition{writing}}
}

func (s *Supervisor) noteFileWritten(t *thread) {
	s.noteDate()
	s.fileTimes.lastIsInUse = true
	t.proceed()
}

func (s *Supervisor) utimensat(t *thread) {
	var times [2]splitTime
	if t.arg(2) != 0 && t.read(t.arg(2), bytesOf(&times)) {
		for _, given := range times {
			// The values that stand for "now" and "unchanged" are not valid times.
			if date, valid := inTimespec.join(given); valid && date >= s.fileTimes.periods[0].firstStamp {
				s.fileTimes.given[date] = true
			}
		}
	}
	s.noteFileWritten(t)
}
