package render

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"codeberg.org/go-fonts/dejavu/dejavusansmonobold"
	"golang.org/x/image/font/sfnt"
)

// systemFontNames are patterns for the lower-case file names of fonts that have what the embedded one lacks, best first.
var systemFontNames = [...]string{
	"notosansmonocjk*-regular.*", "notosanscjk*-regular.*", "notosanscjk*-vf.*", "sourcehansans*-regular.*",
	"wqy-microhei.*", "wqy-zenhei.*", "droidsansfallback*", "ipag.*", "ipaexg.*", "nanumgothic.*",
	"pingfang.*", "hiragino sans gb.*", "applesdgothicneo.*",
	"dejavusans.*", "notosanssymbols2-regular.*", "notoemoji*", "symbola*", "apple symbols.*", "arial unicode.*",
	"*nerdfont*-regular.*", "unifont.*", "unifont_upper.*", colorEmojiName,
}

// colorEmojiName comes first for a wide character, or one that asks to be shown as an emoji.
const colorEmojiName = "notocoloremoji*"

// typeface is an open font. It is safe for concurrent use.
type typeface struct {
	*sfnt.Font
	bitmaps *colorBitmaps // nil for a font of outlines
}

// fontSet opens each font when a character first needs it. A font that cannot be read is nil.
type fontSet struct {
	regular, bold func() *typeface
	system        func() []systemFont
}

type systemFont struct {
	emoji bool
	open  func() *typeface
}

var machine struct {
	once  sync.Once
	fonts *fontSet
}

func machineFonts() *fontSet {
	machine.once.Do(func() { machine.fonts = newFontSet(fontFolders()) })
	return machine.fonts
}

// HasGlyph says whether a font on this machine can draw a character.
func HasGlyph(char rune) bool {
	_, found := (&glyphCache{fonts: machineFonts()}).find(char, 0, true)
	return found
}

func newFontSet(folders []string) *fontSet {
	embedded := func(data []byte) func() *typeface {
		return sync.OnceValue(func() *typeface {
			font, err := sfnt.Parse(data)
			if err != nil {
				return nil
			}
			return &typeface{Font: font}
		})
	}
	return &fontSet{
		regular: embedded(dejavusansmono.TTF),
		bold:    embedded(dejavusansmonobold.TTF),
		system:  sync.OnceValue(func() []systemFont { return findSystemFonts(folders) }),
	}
}

func fontFolders() []string {
	folders := []string{"/usr/local/share/fonts", "/usr/share/fonts", "/Library/Fonts", "/System/Library/Fonts"}
	if data := os.Getenv("XDG_DATA_HOME"); data != "" {
		folders = append(folders, filepath.Join(data, "fonts"))
	}
	if home, err := os.UserHomeDir(); err == nil {
		for _, folder := range [...]string{".local/share/fonts", ".fonts", "Library/Fonts"} {
			folders = append(folders, filepath.Join(home, folder))
		}
	}
	return folders
}

func findSystemFonts(folders []string) []systemFont {
	var paths [len(systemFontNames)]string
	for _, folder := range folders {
		// The walk passes over what it cannot read. The slash makes it enter a folder that is a link.
		_ = filepath.WalkDir(folder+"/", func(path string, _ fs.DirEntry, _ error) error {
			name := strings.ToLower(filepath.Base(path))
			if ext := filepath.Ext(name); ext != ".ttf" && ext != ".otf" && ext != ".ttc" {
				return nil
			}
			for i, pattern := range systemFontNames {
				if matched, _ := filepath.Match(pattern, name); matched && paths[i] == "" {
					paths[i] = path
				}
			}
			return nil
		})
	}
	var fonts []systemFont
	for i, path := range paths {
		if path != "" {
			open := sync.OnceValue(func() *typeface { return openFont(path) })
			fonts = append(fonts, systemFont{emoji: systemFontNames[i] == colorEmojiName, open: open})
		}
	}
	return fonts
}

// openFont keeps the file open and reads glyphs as they are needed: a CJK font has some 20 MB.
func openFont(path string) *typeface {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	if collection, err := sfnt.ParseCollectionReaderAt(file); err == nil {
		if font, err := collection.Font(0); err == nil {
			return &typeface{Font: font, bitmaps: findColorBitmaps(file)}
		}
	}
	file.Close()
	return nil
}

// candidates yields the fonts to try for a character, in order.
func (f *fontSet) candidates(bold, emoji bool) iter.Seq[*typeface] {
	return func(yield func(*typeface) bool) {
		try := func(open func() *typeface) bool {
			face := open()
			return face == nil || yield(face)
		}
		if emoji {
			for _, font := range f.system() {
				if font.emoji && !try(font.open) {
					return
				}
			}
		}
		if bold && !try(f.bold) || !try(f.regular) {
			return
		}
		for _, font := range f.system() {
			if !try(font.open) {
				return
			}
		}
	}
}
