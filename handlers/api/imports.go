package api

import "github.com/maxsync/maxsync/app/jobfile"

func init() {
	handle("POST /import", "import", "Save jobs written for DataX or DataWorks, and report on every key", func(c call, in jobfile.ImportRequest) (jobfile.Imported, error) {
		return c.Imports().Import(c, in)
	})
	handle("POST /import/check", "checkImport", "Say what importing jobs would do",
		func(c call, in jobfile.ImportRequest) (jobfile.Imported, error) {
			return c.Imports().Check(c, in)
		})
}
