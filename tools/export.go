package tools

import (
	"path/filepath"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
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
	Path   string `json:"path" syntax:"path" required:"true" doc:"The file to write."`
	Format string `json:"format" enum:"png svg html gif cast scenario" doc:"Default from the extension."`
	Paced  bool   `json:"paced" doc:"For a gif: type text out, and hold each step long enough to read."`

	Overwrite bool `json:"overwrite" doc:"Replace a file even if it is no earlier export of this format."`
}

func (in *exportIn) check() error {
	if err := in.checkFormat(); err != nil || !in.Paced || in.Format == "gif" {
		return err
	}
	return fault.InvalidArgument.Errorf("paced is only for a gif, and the format is %s", in.Format)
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
			data, truncated, err := export(c, in)
			if err != nil {
				return err
			}
			if out.Bytes, err = file.Write(data); err != nil {
				return fault.IOError.Errorf("%w; give a path in a folder that exists and can be written", err)
			}
			out.Truncated = truncated
			return nil
		},
	})
}

func export(c *call, in *exportIn) (data []byte, truncated bool, err error) {
	switch in.Format {
	case "png":
		data, err = render.PNG(c.session.Screen())
		return data, false, err
	case "svg":
		return render.SVG(c.session.Screen()), false, nil
	}
	recording := c.session.Recording()
	switch in.Format {
	case "html":
		return render.Trace(recording.Command, recording)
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
	case "scenario":
		data, err = exportScenario(c, recording, in.Path)
		return data, false, err
	}
	return data, recording.EventsDropped, err
}

func exportScenario(c *call, recording *record.Recording, path string) ([]byte, error) {
	source := scenariofile.Session{Recording: recording, Dir: c.session.Spec.Dir, Timeout: c.session.Spec.Timeout}
	switch end := endingOf(c.session.Exit()); {
	case end.ExitCode != nil:
		source.Ending = rawjson.Object{rawjson.NewMember("exit_code", end.ExitCode)}
	case end.Signal != nil:
		source.Ending = rawjson.Object{rawjson.NewMember("signal", end.Signal)}
	}
	data, err := scenariofile.FromSession(source, path)
	if err != nil {
		return nil, fault.Unsupported.Errorf("%w", err)
	}
	return data, nil
}
