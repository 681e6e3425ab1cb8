package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
)

func sendCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "send ID ARG...", Short: "Type text and press keys", Args: takesID(2, -1), ValidArgsFunction: completeID,
		Long: "Press each ARG that is a capitalised key name or has a modifier (Enter, Escape, F5, Down*3, C-c, ctrl+c), and type\n" +
			"every other exactly, with nothing between them. It returns once the program has reacted, so no sleep is needed.\n" +
			"After the ID, only the long flags below are flags, and after -- nothing is.",
		Example: "  mcp-tui-test send $id 'echo hello' Enter\n  mcp-tui-test send $id --literal Enter\n" +
			"  mcp-tui-test send $id make Enter --expect '^Done' --timeout 60\n  mcp-tui-test send $id Down --view screen",
	}
	r := newRemote(command)
	var timeout *float64
	flags := command.Flags()
	flags.SetInterspersed(false)
	literal := flags.Bool("literal", false, "type every ARG, key names too")
	expect := flags.String("expect", "", "then wait for this `pattern` in new output, and print the match")
	flags.Var(secondsFlag{&timeout}, "timeout", "how long the input and the wait may take (default 10 s without progress)")
	var view string
	addViewFlag(command, &view, "then print the view, which marks highlights: `screen` or changes")

	command.RunE = func(_ *cobra.Command, args []string) error {
		words, err := takeFlags(flags, args[1:])
		if err != nil {
			return err
		} else if len(words) == 0 {
			return fmt.Errorf("there is nothing to send; usage: %s", command.UseLine())
		}
		if !*literal {
			hintAtKeys(command, words)
		}
		keys := wire.KeysFor(words, *literal)
		if keys.Timeout, keys.View = timeout, view; flags.Changed("expect") {
			keys.Expect = expect
		}
		return r.run(wire.NewCall("send_keys", args[0], keys), func(fields wire.Fields) {
			if keys.Expect != nil {
				r.println(fields.Match)
			} else if !fields.Settled {
				complain(command, "the program has not settled, so its screen may yet change; wait for the outcome with expect or wait")
			}
			if fields.View != "" {
				r.println(fields.View)
			}
		})
	}
	return command
}

// hintAtKeys speaks up for a word that is typed, though it names a key.
func hintAtKeys(command *cobra.Command, words []string) {
	for _, word := range words {
		key, isKey := input.FindKey(word)
		// Such as "x", "a-z" and "^a" are seldom meant as keys.
		if !isKey || input.IsKeyName(word) || utf8.RuneCountInString(word) == 1 || strings.ContainsAny(word, "-^ <") {
			continue
		}
		press := "write " + key.Word()
		if !input.IsKeyName(key.Word()) {
			press = "use call send_keys --press"
		}
		complain(command, fmt.Sprintf("%q is typed as text; to press the key, %s, and to type it without this hint, add --literal", word, press))
	}
}

// takeFlags sets the command's own long flags among words, and returns the rest. So text such as -la needs no --.
func takeFlags(flags *pflag.FlagSet, words []string) (rest []string, err error) {
	if flags.ArgsLenAtDash() >= 0 {
		return words, nil
	}
	for i := 0; i < len(words); i++ {
		if words[i] == "--" {
			return append(rest, words[i+1:]...), nil
		}
		option, long := strings.CutPrefix(words[i], "--")
		name, value, hasValue := strings.Cut(option, "=")
		flag := flags.Lookup(name)
		switch {
		case !long || flag == nil || name == "help":
			rest = append(rest, words[i])
			continue
		case hasValue:
		case flag.NoOptDefVal != "":
			value = flag.NoOptDefVal
		case i+1 == len(words):
			return nil, fmt.Errorf("--%s needs a value; to type it, put -- before it", name)
		default:
			i++
			value = words[i]
		}
		if err := flags.Set(name, value); err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// secondsFlag is a time that stays nil unless it is given.
type secondsFlag struct{ value **float64 }

func (secondsFlag) String() string { return "" }
func (secondsFlag) Type() string   { return "seconds" }

func (f secondsFlag) Set(text string) error {
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(seconds) || math.IsInf(seconds, 0) {
		return errors.New("it must be a number of seconds")
	}
	*f.value = &seconds
	return nil
}
