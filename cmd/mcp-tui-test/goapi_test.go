package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

// publicPackages are those that the manual shows.
var publicPackages = []string{"tuitest"}

// goAPI gives a line for each exported name, field and method.
func goAPI(t *testing.T) (lines []string) {
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		list := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path)
		list.Dir = testenv.Root()
		file, err := list.Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	for _, name := range publicPackages {
		pkg, err := imports.Import(module + name)
		if err != nil {
			t.Fatal(err)
		}
		qualify := func(other *types.Package) string {
			host, _, _ := strings.Cut(other.Path(), "/")
			if strings.Contains(host, ".") && !slices.Contains(publicPackages, strings.TrimPrefix(other.Path(), module)) {
				t.Errorf("package %s exposes a type of %s", name, other.Path())
			}
			return strings.TrimPrefix(other.Path(), module)
		}
		for _, symbol := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(symbol); object.Exported() {
				lines = append(lines, describeObject(object, qualify)...)
			}
		}
	}
	return lines
}

func describeObject(object types.Object, qualify types.Qualifier) []string {
	if constant, ok := object.(*types.Const); ok {
		return []string{types.ObjectString(object, qualify) + " = " + constant.Val().ExactString()}
	}
	if _, ok := object.(*types.TypeName); !ok {
		return []string{types.ObjectString(object, qualify)}
	}
	name := "type " + types.TypeString(object.Type(), qualify)
	var lines []string
	receiver := types.Type(types.NewPointer(object.Type()))
	switch underlying := object.Type().Underlying().(type) {
	case *types.Struct:
		lines = append(lines, name+" struct")
		for field := range underlying.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("%s field %s %s", name, field.Name(), types.TypeString(field.Type(), qualify)))
			}
		}
	case *types.Interface:
		lines, receiver = append(lines, name+" interface"), object.Type()
	default:
		lines = append(lines, name+" "+types.TypeString(underlying, qualify))
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+" method "+method.Obj().Name()+strings.TrimPrefix(types.TypeString(method.Type(), qualify), "func"))
		}
	}
	return lines
}
