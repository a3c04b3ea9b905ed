package file

import (
	"regexp"
	"strconv"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// merges looks among a sheet's merged cells for those that reach down into the rows of a layout.
type merges struct {
	layout *layout
	// inHeader and inData each name one such range, by where it begins.
	inHeader, inData string
}

var cellRange = regexp.MustCompile(`^[A-Z]+(\d+):[A-Z]+(\d+)$`)

func (m *merges) note(attribute, cells []byte) {
	rows := cellRange.FindStringSubmatch(string(cells))
	if m.layout == nil || string(attribute) != "ref" || rows == nil || rows[1] == rows[2] {
		return
	}
	first, _ := strconv.ParseInt(rows[1], 10, 64)
	last, _ := strconv.ParseInt(rows[2], 10, 64)
	switch l := m.layout; {
	case first > l.start.Line:
		m.inData = rows[0]
	case l.firstLine > 0 && last >= l.firstLine:
		m.inHeader = rows[0]
	}
}

func (m *merges) check(f *file) error {
	if m.inHeader != "" {
		return fault.New(fault.Invalid, "The header of %s takes several rows, as in the merged cells %s.", f.name, m.inHeader).
			WithFix("Give each column its name in one row, or skip those rows (%s) and set %s to %s.", i18n.Setting("skip_lines"), i18n.Setting("header"), i18n.Setting("header=false"))
	}
	if m.inData != "" {
		f.told = append(f.told, i18n.New("%s has merged cells, such as %s. Only the first row of each holds the value, and the others get NULL. To repeat it, unmerge and fill them.", f.name, m.inData))
	}
	return nil
}
