package api

import (
	"time"

	"github.com/maxsync/maxsync/app/uploads"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/models"
)

// UploadsPath is the route that receives an uploaded file.
const UploadsPath = "/uploads"

// Upload is a file that waits to be loaded.
type Upload struct {
	ID     int64  `json:"id"`
	Name   string `json:"name"`
	Bytes  int64  `json:"bytes"`
	Person string `json:"person"`
	// RunID is the last run that was started for the file.
	RunID     *int64    `json:"run_id,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

func uploadOf(u models.Upload) Upload {
	return Upload{ID: u.ID, Name: u.Name, Bytes: u.Bytes, Person: u.Person, RunID: u.RunID, CreatedAt: u.CreatedAt}
}

// rawFile is the input of a route whose body is a file's own bytes.
type rawFile struct {
	Name string `form:"name"`
}

func init() {
	handle("POST "+UploadsPath, "sendFile", "Send a file, as the body, to be previewed and loaded",
		func(c call, in rawFile) (Upload, error) {
			upload, err := c.Uploads().Receive(c, in.Name, c.gin.Request.Body)
			return uploadOf(upload), err
		})
	handle("GET /uploads", "listUploads", "List the files that wait to be loaded", func(c call, _ none) (List[Upload], error) {
		files, err := c.Uploads().List(c)
		return listOf(convert(files, uploadOf), err)
	})
	handle("POST /uploads/:id/preview", "previewUpload", "Show a file's columns, types and first rows",
		func(c call, in uploads.Order) (engine.Review, error) {
			return c.Uploads().Preview(c, c.id, in)
		})
	handle("POST /uploads/:id/load", "loadUpload", "Start the run that loads or checks a file",
		func(c call, in uploads.Order) (Started, error) {
			return startedOf(c.Uploads().Load(c, c.id, in))
		})
	handle("DELETE /uploads/:id", "deleteUpload", "Delete a file that waits to be loaded", func(c call, _ none) (none, error) {
		return none{}, c.Uploads().Delete(c, c.id)
	})
}
