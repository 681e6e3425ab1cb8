package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
)

// testChoice is the flags that say which tests to run.
type testChoice struct {
	run, shard     string
	tags, skipTags []string
	lastFailed     bool

	filter      *regexp.Regexp
	part, parts int
}

func (c *testChoice) addChoiceFlags(set *pflag.FlagSet) {
	set.StringVar(&c.run, "run", "", "run only scenarios whose name or path matches this `regex`")
	set.StringSliceVar(&c.tags, "tag", nil, "run only tests that have one of these `tags`")
	set.StringSliceVar(&c.skipTags, "skip-tag", nil, "leave out tests that have one of these `tags`")
	set.StringVar(&c.shard, "shard", "1/1", "run only part `I/N` of the scenarios, counting from 1")
	set.BoolVar(&c.lastFailed, "last-failed", false, "run only the tests that failed when they last ran, or all if none did")
}

func (c *testChoice) checkChoice() (err error) {
	part, parts, _ := strings.Cut(c.shard, "/")
	c.part, _ = strconv.Atoi(part)
	c.parts, _ = strconv.Atoi(parts)
	if c.part < 1 || c.part > c.parts {
		return fmt.Errorf("--shard is %q, but must be I/N with I from 1 to N, such as 2/4", c.shard)
	}
	if c.filter, err = regexp.Compile(c.run); err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	return nil
}

// choose reads the files, and gives the tests of this shard that the filters let through. all counts those of every file.
func (c *testChoice) choose(paths []string) (chosen []scenario.Case, all int, err error) {
	scenarios, err := scenario.Load(paths)
	if err != nil {
		return nil, 0, err
	}
	if len(scenarios) == 0 {
		return nil, 0, fmt.Errorf("no scenario found in %s; a scenario is a .yaml or .yml file with steps", strings.Join(paths, ", "))
	}
	// Machines must agree on the order, however their shells sort a wildcard.
	slices.SortFunc(scenarios, func(a, b *scenario.Scenario) int { return cmp.Compare(a.Path, b.Path) })
	var known []string
	matched := 0
	for _, file := range scenarios {
		for _, test := range file.Cases() {
			if all, known = all+1, append(known, test.Tags...); !c.takes(test) {
				continue
			}
			if matched++; (matched-1)%c.parts == c.part-1 {
				chosen = append(chosen, test)
			}
		}
	}
	// A misspelt tag beside a right one would leave tests out unnoticed.
	for _, tag := range c.tags {
		if !slices.Contains(known, tag) {
			slices.Sort(known)
			return nil, 0, fmt.Errorf("no test has the tag %q; the tags are: %s", tag, cmp.Or(strings.Join(slices.Compact(known), ", "), "none"))
		}
	}
	switch {
	case matched == 0 && len(c.tags)+len(c.skipTags) > 0:
		return nil, 0, fmt.Errorf("no scenario found that --run, --tag and --skip-tag all let through, among %d", all)
	case matched == 0:
		return nil, 0, fmt.Errorf("no scenario found whose name or path matches --run %q, among %d", c.run, all)
	}
	return chosen, all, nil
}

func (c *testChoice) takes(test scenario.Case) bool {
	has := func(tag string) bool { return slices.Contains(test.Tags, tag) }
	named := c.filter.MatchString(test.Name) || c.filter.MatchString(test.Title()) || c.filter.MatchString(test.Path)
	return named && (len(c.tags) == 0 || slices.ContainsFunc(c.tags, has)) && !slices.ContainsFunc(c.skipTags, has)
}

// keepFailed is --last-failed. With no failure among the tests it keeps them all, since running none would pass.
func keepFailed(command *cobra.Command, tests []scenario.Case, traces string) ([]scenario.Case, error) {
	if traces == "" {
		return nil, errors.New("--last-failed needs a folder for --traces, where the failures are noted")
	}
	list, err := scenario.ReadLastFailed(traces)
	if err != nil {
		return nil, err
	}
	if failed := slices.DeleteFunc(slices.Clone(tests), func(c scenario.Case) bool { return !list.Has(c) }); len(failed) > 0 {
		return failed, nil
	}
	complain(command, "none of these tests failed when it last ran, so all are taken")
	return tests, nil
}

// checkEnvironment gives the first mistake of each file that depends on the environment.
func checkEnvironment(tests []scenario.Case, environment []string) error {
	var problems []error
	var blamed *scenario.Scenario
	for _, test := range tests {
		if test.Scenario == blamed {
			continue
		}
		if err := test.Check(environment); err != nil {
			problems, blamed = append(problems, err), test.Scenario
		}
	}
	return errors.Join(problems...)
}

type listedTest struct {
	Title string   `json:"title"`
	File  string   `json:"file"`
	Line  int      `json:"line"`
	Tags  []string `json:"tags"`
}

// listTests is --list.
func listTests(command *cobra.Command, tests []scenario.Case, asJSON bool) (err error) {
	listed, lines := []listedTest{}, ""
	for _, test := range tests {
		listed = append(listed, listedTest{test.Title(), test.Path, test.Line(), append([]string{}, test.Tags...)})
		lines += fmt.Sprintf("%s:%d: %s", plain.Line(test.Path), test.Line(), test.Title())
		if len(test.Tags) > 0 {
			lines += " (tags: " + strings.Join(test.Tags, ", ") + ")"
		}
		lines += "\n"
	}
	if asJSON {
		return json.NewEncoder(command.OutOrStdout()).Encode(struct {
			Tests []listedTest `json:"tests"`
		}{listed})
	}
	_, err = fmt.Fprint(command.OutOrStdout(), lines)
	return err
}
