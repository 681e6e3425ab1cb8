package main

import (
	"bytes"
	"encoding/json"
	"maps"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
)

// object is part of a manifest.
type object map[string]any

func (o object) file() file {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(o); err != nil {
		panic(err)
	}
	return file{data: text.Bytes()}
}

func npmFile(name string) string { return name + "-" + version.Number + ".tgz" }

func (p platform) npmName() string { return version.Name + "-" + p.os + "-" + p.nodeArch }

func npmPackage(files tree, manifest object) tree {
	maps.Copy(manifest, object{
		"version": version.Number, "license": "MIT", "repository": object{"type": "git", "url": "git+" + repository + ".git"},
	})
	return files.with(tree{"package.json": manifest.file()}).under("package")
}

// npmLibrary depends on every platform's package. npm installs the one that fits, with no script.
func npmLibrary(lib tree, licence, readme []byte) tree {
	binaries := object{}
	for _, p := range platforms {
		binaries[p.npmName()] = version.Number
	}
	return npmPackage(lib.under("lib").with(tree{"LICENSE": {data: licence}, "README.md": {data: readme}}), object{
		"name": version.Name, "description": summary, "mcpName": "io.github.mcp-tui-test/" + version.Name,
		"type": "module", "engines": object{"node": ">=20.5"},
		"bin":   object{version.Name: "lib/bin.js"},
		"types": "./lib/index.d.ts",
		"exports": object{
			// Jest loads only CommonJS unless it is told otherwise.
			".":        object{"import": "./lib/index.js", "require": "./lib/commonjs/index.js"},
			"./vitest": "./lib/vitest.js", "./reporter": "./lib/reporter.js", "./package.json": "./package.json",
		},
		"optionalDependencies": binaries,
		"peerDependencies":     object{"vitest": ">=3.1"},
		"peerDependenciesMeta": object{"vitest": object{"optional": true}},
	})
}

func (b build) npmBinary() tree {
	return npmPackage(b.files("bin"), object{
		"name": b.npmName(), "description": "The " + version.Name + " binary for " + b.os + " on " + b.nodeArch + ".",
		"os": []string{b.os}, "cpu": []string{b.nodeArch},
		// Yarn would otherwise keep it in a zip file, from which it cannot run.
		"preferUnplugged": true,
	})
}
