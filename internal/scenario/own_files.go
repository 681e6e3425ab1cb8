package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

const maxFileBytes = 16 << 20

func writeFilesStep() *ownStep {
	return &ownStep{
		Tool: tools.Tool{
			Name: writeStep, Results: ownResults(),
			Description: "Write files, by path and content, with their folders. One that starts with #! can be run, and a path that ends in / is a folder.",
		},
		check: func(arguments rawjson.Object) error {
			if len(arguments) == 0 {
				return errors.New("give paths and their content, such as {notes/a.txt: one}")
			}
			return nil
		},
		take: (*run).writeFiles,
	}
}

// readFileNames lets a path hold references too. It becomes the one part of its content's value.
func readFileNames(arguments *value) error {
	for i := range arguments.items {
		content := &arguments.items[i]
		path, err := parseTemplate(content.name)
		if err != nil {
			return content.place().mistake("%v", err)
		}
		if strings.HasSuffix(content.name, "/") && content.template.source != "" && !content.bareNull {
			return content.place().mistake("%s is a folder, since it ends in /, and takes no content; give ''", fault.Brief(content.name))
		}
		content.items = []value{{at: content.at, kind: text, template: path}}
		content.setFile(content.file)
	}
	return nil
}

func (r *run) writeFiles(_ context.Context, s *step, _ rawjson.Object) (rawjson.Object, error) {
	for _, file := range s.arguments.items {
		name, content := r.vars.expand(&file.items[0]), r.vars.expand(&file)
		if strings.HasPrefix(name, "~/") && !r.isolate {
			return nil, fmt.Errorf("%s is in your own home folder; with isolate: true, each test has one to write in", name)
		}
		path, mode := r.locate(name), fs.FileMode(0o666)
		if strings.HasPrefix(content, "#!") {
			mode = 0o777
		}
		var err error
		if strings.HasSuffix(name, "/") {
			err = os.MkdirAll(path, 0o777)
		} else {
			err = writeFileAs(path, []byte(content), mode)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// locate starts a path at the test's working folder, or after ~/ at its HOME.
func (r *run) locate(path string) string {
	home, set := (&variables{environment: r.environment}).lookUp(envPrefix + "HOME")
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome && set {
		return filepath.Join(home, rest)
	}
	return session.Resolve(r.workDir, path)
}

// fileArguments are those of assert_file, apart from its timeout.
type fileArguments struct {
	Path     string  `json:"path"`
	Contains *string `json:"contains"`
	Equals   *string `json:"equals"`
	Absent   bool    `json:"absent"`
}

func assertFileStep() *ownStep {
	return &ownStep{
		Tool: tools.Tool{
			Name: fileStep, Description: "Check that a file exists, and what it holds.",
			Arguments: []tools.Field{
				{Name: "path", Type: tools.String, Required: true, Description: "Starts at the test's working folder, or after ~/ at its HOME."},
				{Name: "contains", Type: tools.String, Description: "Plain text that it must hold."},
				{Name: "equals", Type: tools.String, Description: "Its whole content."},
				{Name: "absent", Type: tools.Boolean, Description: "The file must not exist or, with contains, not hold that text."},
				{Name: "timeout", Type: tools.Number, Description: "How long to try again. Default the session's, while a program runs."},
			},
			Results: ownResults(
				tools.Field{Name: "passed", Type: tools.Boolean, Description: "Whether the assertion held."},
				tools.Field{Name: "diff", Type: tools.String, Description: "What is not as expected. Null on a pass."},
			),
		},
		check: func(arguments rawjson.Object) error {
			switch in := calls.Decode[fileArguments](arguments.Raw()); {
			case in.Equals != nil && (in.Contains != nil || in.Absent):
				return errors.New("equals excludes contains and absent")
			case in.Contains != nil && *in.Contains == "":
				return errors.New("contains is empty, which any file holds; for an empty file, give equals: ''")
			}
			return errors.Join(requireText(arguments, "path"), checkTimeout(arguments))
		},
		take: (*run).assertFile,
	}
}

func (r *run) assertFile(ctx context.Context, s *step, arguments rawjson.Object) (rawjson.Object, error) {
	in, difference, err := calls.Decode[fileArguments](arguments.Raw()), "", ctx.Err()
	if in.Absent != (s.intent() == tools.ToMiss) {
		if err := r.awaitAnswers(ctx, arguments); err != nil {
			return nil, err
		}
	}
	r.retry(ctx, arguments, arguments.Has("timeout"), func() bool {
		difference, err = compareFile(r.locate(in.Path), in)
		return err != nil || difference == "" || s.intent() != tools.ToHold
	})
	result := rawjson.Object{rawjson.NewMember("passed", err == nil && difference == "")}
	if difference != "" {
		result = append(result, rawjson.NewMember("diff", in.Path+" "+difference))
	}
	return result, err
}

// awaitAnswers comes before a check for an absence, since a program that is at work may yet write the file.
func (r *run) awaitAnswers(ctx context.Context, arguments rawjson.Object) error {
	for _, p := range r.programs {
		timeout, _ := timeoutOf(arguments, p.Spec.Timeout)
		if judgesThisMoment := timeout == 0; judgesThisMoment || p.IsRemoved() {
			continue
		}
		if err := tools.AwaitAnswer(ctx, p.Session, timeout, timeout); err != nil {
			return err
		}
	}
	return nil
}

// compareFile says how a file is not as expected, to follow its name. It compares bytes, so line ends count.
func compareFile(path string, expected fileArguments) (string, error) {
	absent, readsContent := expected.Absent, expected.Contains != nil || expected.Equals != nil
	stat := os.Stat
	if absent && !readsContent {
		// A link to nothing is still there.
		stat = os.Lstat
	}
	info, err := stat(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && absent && !readsContent:
		return "", nil
	case missing:
		return "does not exist" + describeNeighbours(path), nil
	case err != nil:
		return "", err
	case !readsContent && absent:
		return "exists, but should be absent", nil
	case !readsContent:
		return "", nil
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return "", fmt.Errorf("%s is not a regular file of at most %d MiB; check it with a run step", path, maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "does not exist", nil
	}
	content, part := string(data), *cmp.Or(expected.Contains, expected.Equals)
	switch {
	case err != nil:
	case expected.Equals != nil:
		return firstDifference(part, content), nil
	case strings.Contains(content, part) && absent:
		return fmt.Sprintf("holds %s, which should be absent", quoteClipped(part)), nil
	case !strings.Contains(content, part) && !absent:
		return fmt.Sprintf("does not hold %s; it holds %s", quoteClipped(part), quoteClipped(content)), nil
	}
	return "", err
}

func describeNeighbours(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if len(names) == 0 {
		return ""
	}
	const maxBytes = 200
	return "; its folder has " + plain.Clip(plain.Line(strings.Join(names, ", ")), maxBytes)
}

func firstDifference(want, got string) string {
	if want == got {
		return ""
	}
	wantLines, gotLines := append(strings.SplitAfter(want, "\n"), ""), append(strings.SplitAfter(got, "\n"), "")
	line := 0
	for wantLines[line] == gotLines[line] {
		line++
	}
	return fmt.Sprintf("differs in line %d\n- %s\n+ %s", line+1, quoteClipped(wantLines[line]), quoteClipped(gotLines[line]))
}

func quoteClipped(text string) string { return strconv.Quote(plain.Clip(text, maxShownBytes)) }
