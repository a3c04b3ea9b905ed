package migration

import (
	"io"

	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/sheet"
)

// FateNames has the label of each planner.Fate: whether a column is copied, masked or left out.
var FateNames = map[planner.Fate]i18n.Format{
	planner.Copied: "Copied as it is", planner.Masked: "Masked", planner.Excluded: "Excluded",
	planner.Protected: "Protected", planner.HeldBack: "Held back", planner.Trimmed: "Copied, apart from the fields below",
}

var reportHeadings = []i18n.Format{
	"Source table", "Column", "Type", "Comment", "Leaves the database", "What happens",
	"Mask", "Rule", "Looks sensitive", "Target table", "Target column",
	"Why it looks sensitive",
}

// WriteColumnReport writes a spreadsheet with one row for each column of the tables, which says whether the column leaves the
// source database.
func WriteColumnReport(out io.Writer, format sheet.Format, lang i18n.Lang, tables []*planner.Table) error {
	say := func(format i18n.Format) string { return i18n.New(format).In(lang) }
	answers := map[bool]string{true: say("Yes"), false: say("No")}
	var headings []sheet.Column
	for _, heading := range reportHeadings {
		headings = append(headings, sheet.Column{Name: say(heading)})
	}
	file, err := sheet.New(out, format, headings)
	if err != nil {
		return err
	}
	row := make([]*string, len(headings))
	for _, table := range tables {
		for _, column := range table.Report.Lines() {
			cells := []string{
				table.Name, column.Name, column.Type, column.Comment,
				answers[column.Fate.Leaves()], say(FateNames[column.Fate]), string(column.Mask), column.Rule,
				answers[column.Finding.Found()], table.Job.Target.Table, column.Target, column.Finding.Reason().In(lang),
			}
			for i := range cells {
				row[i] = &cells[i]
			}
			if err := file.Write(row); err != nil {
				return err
			}
		}
	}
	return file.Close()
}
