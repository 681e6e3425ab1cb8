// Package version identifies this build.
package version

import "runtime/debug"

// Name is the product's name, as commands and protocol handshakes give it.
const Name = "mcp-tui-test"

// Number is the release.
const Number = "0.3.0"

// commit is set by the linker in release builds.
var commit string

// String gives the release and, if the build recorded it, the commit.
func String() string {
	if revision := revision(); revision != "" {
		return Number + "+" + revision
	}
	return Number
}

func revision() string {
	if commit != "" {
		return commit
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	var hash, dirty string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			hash = setting.Value[:min(12, len(setting.Value))]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			dirty = ".dirty"
		}
	}
	return hash + dirty
}
