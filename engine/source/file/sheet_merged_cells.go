package file

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// merges maps a row number to the tallest range of merged cells that starts in that row of a sheet.
type merges map[int64]mergedRange

type mergedRange struct {
	cells   string
	lastRow int64
}

var cellRange = regexp.MustCompile(`^[A-Z]+(\d{1,7}):[A-Z]+(\d{1,7})$`)

func (m merges) note(attribute, cells []byte) {
	if rows := cellRange.FindStringSubmatch(string(cells)); rows != nil && string(attribute) == "ref" {
		first, _ := strconv.ParseInt(rows[1], 10, 64)
		if last, _ := strconv.ParseInt(rows[2], 10, 64); first <= maxRows && last > max(first, m[first].lastRow) {
			m[first] = mergedRange{rows[0], last}
		}
	}
}

func (m merges) check(f *file) error {
	for _, first := range slices.Sorted(maps.Keys(m)) {
		if first > f.start.Line {
			f.notices = append(f.notices, i18n.New("%s has merged cells, such as %s. Only the first row of each holds the value, and the others get NULL. To repeat it, unmerge and fill them.", f.name, m[first].cells))
			break
		} else if f.firstLine > 0 && m[first].lastRow >= f.firstLine {
			return fault.New(fault.Invalid, "The header of %s takes several rows, as in the merged cells %s.", f.name, m[first].cells).
				WithFix("Give each column its name in one row, or skip those rows (%s) and set %s to %s.", i18n.Setting("skip_lines"), i18n.Setting("header"), i18n.Setting("header=false"))
		}
	}
	return nil
}
