package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

var (
	tableKeys  = []string{"mcpServers", "servers"}
	serverKeys = []string{"command", "args", "env", "cwd", "url", "headers", "type", "transport", "envFile"}
	// longerKeys are too far from the right ones to be taken for slips.
	longerKeys = map[string]string{"arguments": "args", "environment": "env"}
)

// misspeltKey finds a key that seems meant for a known one which is missing. Hosts add keys of their own, so one that
// is only unknown is no fault.
func misspeltKey(object rawjson.Object, known []string) error {
	for _, member := range object {
		meant := cmp.Or(longerKeys[member.Name], fault.Nearest(member.Name, known))
		if !slices.Contains(known, member.Name) && slices.Contains(known, meant) && object.Get(meant) == nil {
			return fmt.Errorf("the key %q is not read; did you mean %q?", fault.Brief(member.Name), meant)
		}
	}
	return nil
}

// misplacedServers says why a file that seems meant to have servers gives none, or is nil.
func misplacedServers(top rawjson.Object) error {
	isServer := func(object rawjson.Object) bool { return object.Text("command") != "" || object.Text("url") != "" }
	hasServer := slices.ContainsFunc(top, func(member rawjson.Member) bool { return isServer(rawjson.ObjectOf(member.Value)) })
	if hasServer || isServer(top) {
		return errors.New(`each server must have a name inside "mcpServers", as in {"mcpServers": {"desk": {"command": "…"}}}`)
	}
	for _, key := range tableKeys {
		if isSet(top.Get(key)) && rawjson.TypeOf(top.Get(key)) != "object" {
			return fmt.Errorf("%s is not an object", key)
		}
	}
	return misspeltKey(top, tableKeys)
}
