package inspector

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

func TestAnAddressThatMayDeceiveGetsItsWarning(t *testing.T) {
	for address, want := range map[string]struct{ host, warning string }{
		"https://shop.example/login":        {"shop.example", ""},
		"https://shop.example@evil.example": {"evil.example", "before @ is not the host"},
		"https://shоp.example":              {"shоp.example", "outside ASCII"},
		"https://www.XN--shp-ted.example":   {"www.XN--shp-ted.example", "is punycode"},
		"http://shop.example":               {"shop.example", "does not use https"},
		"javascript:alert(1)":               {"(none)", "not the address of a web page"},
	} {
		host, warnings := Host(address)
		if all := strings.Join(warnings, "; "); host != want.host || !strings.Contains(all, want.warning) || len(warnings) != min(len(want.warning), 1) {
			t.Errorf("%s: the host is %q, with the warnings %q", address, host, warnings)
		}
	}
}

func TestAResultWithoutStructureHasTheValuesOfItsText(t *testing.T) {
	got := Values(client.Tool, []byte(`{"content":[{"type":"text","text":"{\"ids\":[7]}"}]}`))
	if want := []Value{{"ids", "[7]"}, {"ids[0]", "7"}}; !slices.Equal(got, want) {
		t.Errorf("of JSON: %q", got)
	}
	if got = Values(client.Tool, []byte(`{"content":[{"type":"text","text":"{done"}]}`)); !slices.Equal(got, []Value{{"text", "{done"}}) {
		t.Errorf("of plain text: %q", got)
	}
}
