// Command pack makes the packages of a release from what scripts/release has built: pack STAGE DIST.
//
// STAGE has the compiled JavaScript in lib, the archives' other files in manual, and a folder OS_ARCH for each platform
// with its binary and THIRD_PARTY_NOTICES. The result depends only on those files' names and contents, and the sources.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
)

const (
	summary    = "Drive and test terminal programs in real pseudo-terminals, with no sleeps and no stale screens."
	repository = "https://github.com/mcp-tui-test/mcp-tui-test"
	notices    = "THIRD_PARTY_NOTICES"
)

// platform has the names that Go, Node and pip give a kind of machine.
type platform struct {
	os, arch, nodeArch string
	wheelTags          []string
}

// The binary is static, so it suits every C library. Go 1.26 needs macOS 12.
var platforms = []platform{
	{"linux", "amd64", "x64", []string{"manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"}},
	{"linux", "arm64", "arm64", []string{"manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"}},
	{"darwin", "amd64", "x64", []string{"macosx_12_0_x86_64"}},
	{"darwin", "arm64", "arm64", []string{"macosx_12_0_arm64"}},
}

// build is what one platform's packages have in common.
type build struct {
	platform
	binary, notices, licence []byte
}

func (b build) stem() string {
	return fmt.Sprintf("%s_%s_%s_%s", version.Name, version.Number, b.os, b.arch)
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: pack STAGE DIST")
	}
	packages, err := plan(".", os.Args[1])
	if err == nil {
		err = write(packages, os.Args[2])
	}
	if err != nil {
		log.Fatal(err)
	}
}

// plan maps the name of each package to its files.
func plan(source, stage string) (map[string]tree, error) {
	var r reader
	licence := r.file(source, "LICENSE")
	manual, python := r.tree(stage, "manual"), r.tree(source, "clients/python/mcp_tui_test")
	readme := asReadme(r.file(source, "docs/libraries.md"))
	packages := map[string]tree{
		npmFile(version.Name): npmLibrary(r.tree(stage, "lib"), licence, readme),
	}
	for _, p := range platforms {
		folder := filepath.Join(stage, p.os+"_"+p.arch)
		if _, err := os.Stat(folder); err != nil {
			continue
		}
		b := build{p, r.file(folder, version.Name), r.file(folder, notices), licence}
		packages[b.stem()+".tar.gz"] = b.files("").with(manual).under(b.stem())
		packages[b.stem()+".mcpb"] = b.bundle()
		packages[npmFile(b.npmName())] = b.npmBinary()
		packages[b.wheelFile()] = b.wheel(python, readme)
	}
	return packages, r.err
}

// asReadme makes a page's links to other pages work outside the repository.
func asReadme(page []byte) []byte {
	relativeLink := regexp.MustCompile(`\]\(([^:)]+)\)`)
	return relativeLink.ReplaceAll(page, []byte("]("+repository+"/blob/main/docs/$1)"))
}

// files gives the binary, in a folder, and the licences that must go with it.
func (b build) files(folder string) tree {
	return tree{version.Name: {b.binary, true}}.under(folder).with(tree{notices: {data: b.notices}, "LICENSE": {data: b.licence}})
}

func write(packages map[string]tree, dist string) error {
	names := slices.Sorted(maps.Keys(packages))
	sums, failures := make([][]byte, len(names)), make([]error, len(names))
	var compressing sync.WaitGroup
	for i, name := range names {
		compressing.Go(func() {
			compress := packages[name].zip
			if extension := filepath.Ext(name); extension == ".gz" || extension == ".tgz" {
				compress = packages[name].tarball
			}
			data, err := compress()
			sums[i] = fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(data), name)
			failures[i] = errors.Join(err, os.WriteFile(filepath.Join(dist, name), data, 0o666))
		})
	}
	compressing.Wait()
	return errors.Join(errors.Join(failures...), os.WriteFile(filepath.Join(dist, "SHA256SUMS"), slices.Concat(sums...), 0o666))
}
