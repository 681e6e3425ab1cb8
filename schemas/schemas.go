// Package schemas holds the published JSON Schemas. NAME.json describes a tool of the full toolset as tools/list does,
// with its inputSchema and outputSchema, and TOOLSET/NAME.json a tool of another. scenario.json describes
// scenario files.
package schemas

import "embed"

//go:generate go run ../internal/dev/generate ..

// FS holds the files.
//
//go:embed *.json */*.json
var FS embed.FS
