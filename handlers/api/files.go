package api

import (
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/engine/spec"
)

type someJobs struct {
	Jobs []string `form:"job"`
}

func init() {
	handle("POST /apply", "apply", "Save all of a job file, or none of it", func(c call, in spec.File) (jobfile.Applied, error) {
		return c.Files().Apply(c, in, c.gin.QueryArray("agreed")...)
	})
	handle("POST /apply/check", "checkFile", "Say what applying a job file would do", func(c call, in spec.File) (jobfile.Applied, error) {
		return c.Files().Check(c, in)
	})
	handle("GET /export", "export", "Get everything, or some jobs, as a job file with no secret",
		func(c call, in someJobs) (spec.File, error) {
			return c.Files().Export(c, in.Jobs...)
		})
}
