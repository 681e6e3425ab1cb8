package judge

import (
	"slices"
	"time"
)

// The kernel gives the age of a connection's last bytes in ticks, which are at most this long.
const kernelTick = 10 * time.Millisecond

// exchange is what has passed over a connection since a call's first input.
type exchange struct {
	Connection
	// asked says that the program has sent something, last seen at askedAt, and heard that something has come.
	asked, heard bool
	askedAt      time.Duration
	spokeLast    bool
	// outputBefore counts the program's output before it last heard something.
	outputBefore uint64
	// hasShown says that it has drawn after hearing something, at any time since the input.
	hasShown bool
	// blurred says that it sent, heard and drew between two looks, and has drawn nothing since. What it drew may then
	// be older than what it heard, such as "Loading" before a stream's headers.
	blurred bool
}

// followConnections takes a new look's connections. j.now is still the look before.
func (j *Judge) followConnections(now *Look) {
	exchanges := make([]exchange, len(now.Connections))
	for i, c := range now.Connections {
		e := &exchanges[i]
		var sent, received bool
		if at := slices.IndexFunc(j.exchanges, func(known exchange) bool { return known.Inode == c.Inode }); at >= 0 {
			*e = j.exchanges[at]
			sent, received = c.Sent > e.Sent, c.Received > e.Received
		} else {
			// It is new, or nobody was waiting on it.
			sinceInput := now.Real - j.before.Real + kernelTick
			sent, received = c.Sent > 0 && c.SinceSent <= sinceInput, c.Received > 0 && c.SinceReceived <= sinceInput
			e.asked, e.askedAt = c.Connecting || !c.Counted, now.At
		}
		e.Connection = c
		if sent {
			e.asked, e.askedAt, e.spokeLast = true, now.At, true
		}
		if received {
			// An answer acknowledges the question, so whatever is unconfirmed came after it.
			e.spokeLast = sent && (c.Unconfirmed || c.SinceSent < c.SinceReceived)
			e.heard, e.outputBefore = true, j.now.Output
		}
		if drew := now.Output != j.now.Output; drew {
			e.hasShown, e.blurred = e.hasShown || e.heard && !sent, sent && received
		}
	}
	j.exchanges = exchanges
}

// isUnanswered is the plain case of a request. Bytes that follow an answer which has been drawn are not counted, since
// HTTP/2 acknowledges what it receives.
func (e exchange) isUnanswered(output uint64) bool {
	drawn := e.heard && output != e.outputBefore
	return e.asked && (e.Connecting || e.spokeLast && !drawn)
}

// mayBeUnanswered also covers a request after which something has come that led to no drawing, such as TLS's tickets.
func (e exchange) mayBeUnanswered(output uint64) bool {
	return e.asked && (e.Connecting || e.spokeLast || e.heard && output == e.outputBefore)
}

func (j *Judge) hasExchange(is func(exchange) bool) bool { return slices.ContainsFunc(j.exchanges, is) }

// onlyListens says that the foreground waits on a socket, while nothing watches the terminal.
func (j *Judge) onlyListens() bool {
	return !j.now.WatchesTerminal() &&
		j.now.hasThread(func(t Thread) bool { return t.waitsOn(OnSocket) && !t.Background })
}
