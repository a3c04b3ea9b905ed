package file

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Workbooks are parsed here and not by a spreadsheet library. When streaming, those libraries return a cell either rounded for
// display, or without the style that marks it as a date.

const (
	workbookPart = "xl/workbook.xml"
	// maxSharedBytes limits the size of the workbook's table of shared strings.
	maxSharedBytes = 128 << 20
)

type workbook struct {
	archive *zip.Reader
	packed  *diskFile

	Properties struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Calculation struct {
		Engine string `xml:"calcId,attr"`
		IsDue  bool   `xml:"fullCalcOnLoad,attr"`
	} `xml:"calcPr"`
	Sheets []sheetEntry `xml:"sheets>sheet"`
	Links  []struct {
		ID     string `xml:"Id,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`

	shared []byte
	// sharedEnds holds where each shared text ends.
	sharedEnds []uint32
	styles     []style
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	Link  string `xml:"id,attr"`
}

func (w *workbook) open(name string) (*io.LimitedReader, error) {
	opened, err := w.archive.Open(name)
	return &io.LimitedReader{R: w.packed.guard(opened), N: maxPartBytes}, err
}

// isByXlsxWriter reports whether the workbook was written by XlsxWriter, a library that pandas uses. It stores 0 as the result of
// every formula.
func (w *workbook) isByXlsxWriter() bool {
	return w.Calculation.IsDue && w.Calculation.Engine == "124519"
}

// openSheet opens the named sheet, or with no name the first sheet that holds a table. It adds a notice if other sheets have
// data.
func openSheet(archive *zip.Reader, packed *diskFile, name string) (*sheet, error) {
	w := &workbook{archive: archive, packed: packed}
	if err := w.load(); err != nil {
		return nil, err
	}
	var names, filled, tables []string
	for _, entry := range w.Sheets {
		names = append(names, entry.Name)
		if strings.EqualFold(entry.Name, name) {
			return w.sheet(entry.Name)
		}
		if name == "" && entry.State != "hidden" && entry.State != "veryHidden" {
			if s, err := w.sheet(entry.Name); err == nil {
				cells, hasTable := s.glance()
				if hasTable {
					tables = append(tables, entry.Name)
				}
				if hasTable || cells > 1 {
					filled = append(filled, entry.Name)
				}
			}
		}
	}
	if name != "" || len(names) == 0 {
		return nil, fault.At("source.format.sheet", "%s has no sheet %s. Its sheets are: %s.", packed.name, name, strings.Join(names, ", "))
	}
	name = slices.Concat(tables, filled, names)[0]
	s, err := w.sheet(name)
	if err == nil && len(filled) > 1 {
		s.notices = []i18n.Text{i18n.New("%s has several sheets (%s), and only %s is loaded. Choose another by its name (%s).", packed.name, strings.Join(filled, ", "), name, i18n.Setting("sheet"))}
	}
	return s, err
}

func (w *workbook) load() error {
	for _, name := range []string{workbookPart, "xl/_rels/workbook.xml.rels", "xl/styles.xml"} {
		opened, err := w.open(name)
		if err == nil {
			err = xml.NewDecoder(opened).Decode(w)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	codes := map[int]string{}
	for _, format := range w.Formats {
		codes[format.ID] = format.Code
	}
	for _, cell := range w.Styles {
		w.styles = append(w.styles, styleOf(cell.Format, codes[cell.Format]))
	}
	return w.loadShared()
}

func (w *workbook) sheet(name string) (*sheet, error) {
	entry := w.Sheets[slices.IndexFunc(w.Sheets, func(entry sheetEntry) bool { return entry.Name == name })]
	var target string
	for _, link := range w.Links {
		if link.ID == entry.Link {
			target = link.Target
		}
	}
	inner, isAbsolute := strings.CutPrefix(target, "/")
	if !isAbsolute {
		inner = path.Join("xl", target)
	}
	opened, err := w.open(inner)
	return &sheet{merged: merges{}, workbook: w, part: newPart(opened)}, err
}

// holdsText reports whether an XML path inside a string holds its text: plain or rich text, but not a phonetic guide.
func holdsText(path []byte) bool { return string(path) == "/t" || string(path) == "/r/t" }

func (w *workbook) loadShared() error {
	opened, err := w.open("xl/sharedStrings.xml")
	p := newPart(opened)
	var name, whole []byte
	for isStart := false; err == nil; {
		name, isStart, err = p.nextTag()
		if err == nil && isStart && string(name) == "si" {
			whole = whole[:0]
			err = p.eachInside(func(path, text []byte) {
				if holdsText(path) {
					whole = append(whole, text...)
				}
			})
			w.shared = appendCellText(w.shared, string(whole))
			w.sharedEnds = append(w.sharedEnds, uint32(len(w.shared)))
		}
		if len(w.shared)+4*len(w.sharedEnds) > maxSharedBytes {
			return fault.New(fault.TooMany, "%s holds more than %d MiB of text.", w.packed.name, maxSharedBytes>>20).
				WithFix("Save it as CSV, and load that.")
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// style is what a cell's number format means for its value.
type style struct {
	hasDate, hasTime bool
	// isDuration is set by a format such as [h]:mm.
	isDuration bool
	// zeros is the width of a format such as 00000, with which people keep an id's leading zeros.
	zeros int
}

var (
	formatLiterals = regexp.MustCompile(`"[^"]*"|\\.|_.|\*.|\[[^hms\]][^\]]*\]|\[magenta\]|general|e[+-]`)
	// paddedFormat finds 00000 and 000-0000, before any margin or the sections for other values.
	paddedFormat = regexp.MustCompile(`^(0(?:0|\\?-0)*)(?:_.)?(?:;|$)`)
)

// styleOf interprets a number format, given by its code or by a built-in id. The ids include Chinese and Japanese date formats.
func styleOf(id int, code string) style {
	if padded := paddedFormat.FindStringSubmatch(code); padded != nil {
		return style{zeros: strings.Count(padded[1], "0")}
	}
	switch {
	case code != "":
	case id >= 14 && id <= 17, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 54, id == 57, id == 58:
		code = "y"
	case id >= 18 && id <= 21, id >= 32 && id <= 35, id == 45, id == 47, id == 55, id == 56:
		code = "h"
	case id == 46:
		code = "[h]"
	case id == 22:
		code = "y h"
	}
	code = formatLiterals.ReplaceAllString(strings.ToLower(code), "")
	if strings.Contains(code, "[") {
		return style{hasTime: true, isDuration: true}
	}
	hasTime := strings.ContainsAny(code, "hs")
	return style{hasDate: cmp.Or(strings.ContainsAny(code, "yd"), !hasTime && strings.Contains(code, "m")), hasTime: hasTime}
}
