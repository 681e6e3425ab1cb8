package trial

import "testing"

func TestStackTracesAreToldFromTalkOfThem(t *testing.T) {
	for output, want := range map[string]string{
		"╭─ Traceback (most recent call last) ─╮\n│ /src/app.py:12 in on_button_pressed │":                  "a Python traceback",
		"panic: runtime error: index out of range [3]\n\ngoroutine 1 [running]:\nmain.main()":               "a Go panic",
		"Caught panic:\n\nboom\n\nRestoring terminal...\n\ngoroutine 7 [running]:\n":                        "a Go panic",
		"thread 'main' (4711) panicked at src/main.rs:9:5:\nattempt to subtract with overflow":              "a Rust panic",
		"TypeError: x is not a function\n    at Timeout._onTimeout (/src/app.js:3:9)\n":                     "a Node stack trace",
		"  ERROR  boom\n\n file:///src/app.mjs:4:11\n\n - App (file:///src/app.mjs:4:11)\n":                 "a Node stack trace",
		"Look for Traceback (most recent call last) in the log":                                             "",
		"don't panic: a goroutine is cheap\nthe crowd panicked at 10:30\nError: none\n    at home, 10:30\n": "",
	} {
		if trace, _ := findTrace(output); trace.kind != want {
			t.Errorf("%q: got %q, want %q", output, trace.kind, want)
		}
	}
}
