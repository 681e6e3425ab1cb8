package tools

import (
	"path/filepath"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
)

func screenshot() *Tool {
	tool := define(definition[inSession, sessionStatus]{
		Tool: Tool{
			Name: "screenshot", Title: "Take a screenshot", ReadOnly: true,
			Description: "Return the screen as a PNG image, to judge layout and colour by eye. Text tools are cheaper and exact.",
		},
		run: func(c *call, _ *inSession, _ *sessionStatus) (err error) {
			if c.tool.set.bounded {
				c.png, err = render.PNGWithin(c.session.Screen(), maxPictureSide)
			} else {
				c.png, err = render.PNG(c.session.Screen())
			}
			return err
		},
	})
	// Hosts hide an image that comes with structured content.
	tool.Results = nil
	return tool
}

func checkPath(path string) error {
	if strings.TrimSpace(path) == "" || strings.ContainsRune(path, 0) {
		return fault.InvalidArgument.Errorf("path is %q; give the name of a file", fault.Brief(path))
	}
	return nil
}

type exportIn struct {
	inSession
	Path   string `json:"path" syntax:"path" required:"true" unlisted:"doc" doc:"The file to write."`
	Format string `json:"format" enum:"png svg html gif cast scenario" doc:"Default from the extension."`
	Paced  bool   `json:"paced" doc:"For a gif: hold each step long enough to read."`

	Overwrite  bool `json:"overwrite" doc:"Replace a file even if it is no earlier export of this format."`
	KeepFailed bool `json:"keep_failed" doc:"For a scenario: keep the checks that failed."`
}

func (in *exportIn) check() error {
	switch err := in.checkFormat(); {
	case err != nil:
		return err
	case in.Paced && in.Format != "gif":
		return fault.InvalidArgument.Errorf("paced is only for a gif, and the format is %s", in.Format)
	case in.KeepFailed && in.Format != "scenario":
		return fault.InvalidArgument.Errorf("keep_failed is only for a scenario, and the format is %s", in.Format)
	}
	return nil
}

func (in *exportIn) checkFormat() error {
	if err := checkPath(in.Path); err != nil || in.Format != "" {
		return err
	}
	switch extension := strings.ToLower(filepath.Ext(in.Path)); extension {
	case ".png", ".svg", ".html", ".gif", ".cast":
		in.Format = extension[1:]
	case ".htm":
		in.Format = "html"
	case ".yaml", ".yml":
		in.Format = "scenario"
	default:
		return fault.Advise(fault.InvalidArgument.Errorf("the format cannot be told from path %q", fault.Brief(in.Path)),
			fault.Try("end it in .png, .svg, .html, .gif, .cast or .yaml"), fault.Try("give %s", fault.Argument("format")))
	}
	return nil
}

var exportKinds = map[string]files.Kind{
	"png": files.PNG, "svg": files.SVG, "html": files.Trace, "gif": files.GIF, "cast": files.Cast, "scenario": files.Scenario,
}

type exportOut struct {
	sessionStatus
	Path      *string `json:"path" doc:"Absolute."`
	Format    *string `json:"format"`
	Bytes     int     `json:"bytes"`
	Truncated bool    `json:"truncated" doc:"A limit cut the oldest part: of the output in a cast or gif, of the calls or their screens in html."`

	Dropped   []string `json:"dropped" doc:"The calls that a scenario leaves out, each with the reason."`
	Variables []string `json:"variables" doc:"The environment variables from which a scenario takes its secrets."`
}

func exportSession() *Tool {
	return define(definition[exportIn, exportOut]{
		Tool: Tool{
			Name: "export_session", Title: "Export a session", Destructive: true, Idempotent: true,
			Description: "Write the screen (png, svg) or the session so far to a file: an html trace, a gif, an asciicast, " +
				"or a scenario (.yaml) that `mcp-tui-test test` replays in CI.",
		},
		run: func(c *call, in *exportIn, out *exportOut) error {
			out.Path, out.Format = &in.Path, &in.Format
			file := files.Output{Path: in.Path, Kind: exportKinds[in.Format], Overwrite: in.Overwrite}
			if err := file.Check(); err != nil {
				return fault.Advise(fault.IOError.Errorf("%w", err),
					fault.Try("give another %s", fault.Argument("path")), fault.Try("set %s", fault.Argument("overwrite")))
			}
			data, err := export(c, in, out)
			if err != nil {
				return err
			}
			if out.Bytes, err = file.Write(data); err != nil {
				return fault.IOError.Errorf("%w; give a path in a folder that exists and can be written", err)
			}
			return nil
		},
	})
}

// secrets has what the call must not write to a file.
func (c *call) secrets() *secret.Set {
	if c.test != nil {
		return secret.Join(c.test.Secrets(), c.session.Secrets())
	}
	return c.session.Secrets()
}

func export(c *call, in *exportIn, out *exportOut) (data []byte, err error) {
	switch in.Format {
	case "png":
		return render.PNG(c.secrets().HideOnScreen(c.session.Screen()))
	case "svg":
		return render.SVG(c.secrets().HideOnScreen(c.session.Screen())), nil
	case "scenario":
		return exportScenario(c, in, out)
	}
	recording := c.session.RecordingWithSecrets()
	c.secrets().HideInRecording(recording)
	out.Truncated = recording.EventsDropped
	switch in.Format {
	case "html":
		data, out.Truncated, err = render.Trace(recording.Command, recording)
	case "gif":
		animate := render.GIF
		if in.Paced {
			animate = render.PacedGIF
		}
		if data, err = animate(c, recording); c.Err() != nil {
			err = fault.Timeout.Errorf("the call was cancelled before the GIF was finished: %w", c.Err())
		}
	case "cast":
		data = render.Cast(recording)
	}
	return data, err
}

func exportScenario(c *call, in *exportIn, out *exportOut) ([]byte, error) {
	spec := c.session.Spec
	source := scenariofile.Session{Recording: c.session.RecordingWithSecrets(), Timeout: spec.Timeout, KeepFailed: in.KeepFailed}
	source.Secrets, source.KeptToItself = c.secrets(), c.session.KeptToItself()
	if spec.Scratch == "" || !strings.HasPrefix(spec.Dir, spec.Scratch) {
		source.Dir = spec.Dir
	}
	switch end := endingOf(c.session.Exit()); {
	case end.ExitCode != nil:
		source.Ending = rawjson.Object{rawjson.NewMember("exit_code", end.ExitCode)}
	case end.Signal != nil:
		source.Ending = rawjson.Object{rawjson.NewMember("signal", end.Signal)}
	}
	scenario, err := scenariofile.FromSession(source, in.Path)
	if err != nil {
		return nil, fault.Unsupported.Errorf("%w", err)
	}
	out.Dropped, out.Variables = scenario.Dropped, scenario.Variables
	return scenario.Content, nil
}
