package screen

import (
	"bytes"
	"encoding/hex"
)

// capabilities answers XTGETTCAP, by terminfo and termcap name. An empty value is a flag.
var capabilities = [...]struct{ terminfo, termcap, value string }{
	{"name", "TN", terminfoName},
	{"colors", "Co", "256"},
	{"RGB", "", "8"},
	{"Tc", "", ""},
	{"bce", "ut", ""},
	{"setrgbf", "", "\x1b[38;2;%p1%d;%p2%d;%p3%dm"},
	{"setrgbb", "", "\x1b[48;2;%p1%d;%p2%d;%p3%dm"},
	{"Smulx", "", "\x1b[4:%p1%dm"},
	{"Setulc", "", "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm"},
	{"Sync", "", "\x1b[?2026%?%p1%{1}%-%tl%eh%;"},
	{"Ms", "", "\x1b]52;%p1%s;%p2%s\a"},
	{"Ss", "", "\x1b[%p1%d q"},
	{"Se", "", "\x1b[2 q"},
	{"indn", "SF", "\x1b[%p1%dS"},
	{"kbs", "kb", "\x7f"},
	{"kcuu1", "ku", "\x1bOA"},
	{"kcud1", "kd", "\x1bOB"},
	{"kcuf1", "kr", "\x1bOC"},
	{"kcub1", "kl", "\x1bOD"},
	{"khome", "kh", "\x1bOH"},
	{"kend", "@7", "\x1bOF"},
	{"kich1", "kI", "\x1b[2~"},
	{"kdch1", "kD", "\x1b[3~"},
	{"kpp", "kP", "\x1b[5~"},
	{"knp", "kN", "\x1b[6~"},
	{"kcbt", "kB", "\x1b[Z"},
	{"kHOM", "#2", "\x1b[1;2H"},
	{"kEND", "*7", "\x1b[1;2F"},
	{"kLFT", "#4", "\x1b[1;2D"},
	{"kRIT", "%i", "\x1b[1;2C"},
	{"kf1", "k1", "\x1bOP"},
	{"kf2", "k2", "\x1bOQ"},
	{"kf3", "k3", "\x1bOR"},
	{"kf4", "k4", "\x1bOS"},
	{"kf5", "k5", "\x1b[15~"},
	{"kf6", "k6", "\x1b[17~"},
	{"kf7", "k7", "\x1b[18~"},
	{"kf8", "k8", "\x1b[19~"},
	{"kf9", "k9", "\x1b[20~"},
	{"kf10", "k;", "\x1b[21~"},
	{"kf11", "F1", "\x1b[23~"},
	{"kf12", "F2", "\x1b[24~"},
}

// reportCapabilities is XTGETTCAP. Each name gets its own answer, and only a name in hexadecimal is repeated in it.
func (t *terminal) reportCapabilities(names []byte) {
	for encoded := range bytes.SplitSeq(names, []byte(";")) {
		name, err := hex.AppendDecode(nil, encoded)
		if err != nil || len(name) == 0 {
			t.reply("\x1bP0+r" + stringEnd)
			return
		}
		switch value, known := capability(string(name)); {
		case !known:
			t.reply("\x1bP0+r%s"+stringEnd, encoded)
		case value == "":
			t.reply("\x1bP1+r%s"+stringEnd, encoded)
		default:
			t.reply("\x1bP1+r%s=%X"+stringEnd, encoded, value)
		}
	}
}

func capability(name string) (value string, known bool) {
	for _, c := range &capabilities {
		if name == c.terminfo || name == c.termcap {
			return c.value, true
		}
	}
	return "", false
}
