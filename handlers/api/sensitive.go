package api

import (
	"cmp"
	"io"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/sheet"
)

type sensitiveDownload struct {
	app.SensitiveQuery
	Format sheet.Format `form:"format"`
}

func init() {
	handle("GET /sensitive-columns", "listSensitiveColumns", "List what looks sensitive in MaxCompute, and who allowed it",
		func(c call, in app.SensitiveQuery) (app.Page[app.SensitiveColumn], error) {
			return c.Sensitive().List(c, in)
		})
	handle("GET /sensitive-columns/download", "downloadSensitiveColumns", "The whole of that list as csv, excel-csv or xlsx",
		func(c call, in sensitiveDownload) (download, error) {
			format := cmp.Or(in.Format, sheet.CSV)
			columns, err := c.Sensitive().All(c, in.SensitiveQuery)
			write := func(out io.Writer) error { return app.WriteSensitiveColumns(out, format, i18n.LangOf(c), columns) }
			return download{
				filename: "sensitive-columns" + format.Extension(), contentType: format.ContentType(), write: write,
			}, cmp.Or(err, format.Check())
		})
}
