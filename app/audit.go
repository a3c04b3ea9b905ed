package app

import (
	"context"
	"strings"
	"unicode"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/models"
)

// Area is the kind of thing that an entry of the audit log is about.
type Area string

// The areas of the audit log. Their values are stored.
const (
	AreaPerson     Area = "person"
	AreaToken      Area = "token"
	AreaConnection Area = "connection"
	AreaJob        Area = "job"
	AreaMigration  Area = "migration"
	AreaAlert      Area = "alert"
	AreaCategory   Area = "category"
	AreaTable      Area = "table"
	AreaQuery      Area = "query"
	AreaInstall    Area = "install"
)

// Audit is the audit log: the record of who changed what.
type Audit struct{ app *App }

// Audit returns the audit log.
func (a *App) Audit() Audit { return Audit{a} }

// AuditQuery filters and sorts the audit log. The sort keys are "at" and "actor".
type AuditQuery struct {
	Query
	Actor   string `form:"actor"`
	Area    Area   `form:"area"`
	Subject string `form:"subject"`
}

var auditListing = Listing{
	Search: []string{"actor", "subject", "summary"},
	Sorts:  map[string]string{"at": "id", "actor": "actor"},
	Order:  "-at",
	// The audit log is never pruned, so counting all of it would get slower and slower.
	countAhead: 450,
}

// List returns audit entries, the newest first. Viewers may read the entries about jobs, and only admins the rest.
func (s Audit) List(ctx context.Context, q AuditQuery) (Page[models.AuditEntry], error) {
	needed := models.Admin
	if q.Area == AreaJob {
		needed = models.Viewer
	}
	if err := Require(ctx, needed); err != nil {
		return Page[models.AuditEntry]{}, err
	}
	query := WhereSet(s.app.DB.Read(ctx), "actor = ?", q.Actor)
	query = WhereSet(query, "area = ?", q.Area)
	query = WhereSet(query, "subject = ?", q.Subject)
	if !Can(ctx, models.Admin) {
		query = query.Omit("address")
	}
	if strings.ContainsFunc(q.Search, func(r rune) bool { return r > unicode.MaxASCII }) {
		return searchTranslated(query, q.Query)
	}
	return FindPage[models.AuditEntry](query, auditListing, q.Query)
}

// searchTranslated searches for text that is not ASCII, such as Chinese. SQL cannot match the translated summary of an entry, so
// this function reads the entries and matches them in Go.
func searchTranslated(query *gorm.DB, q Query) (Page[models.AuditEntry], error) {
	page := EmptyPage[models.AuditEntry](q)
	order, err := auditListing.orderOf(q)
	if err != nil {
		return page, err
	}
	rows, err := query.Model(&models.AuditEntry{}).Order(order).Rows()
	if err != nil {
		return page, err
	}
	defer rows.Close()
	wanted, skip := strings.ToLower(strings.TrimSpace(q.Search)), (page.Page-1)*page.Size
	for rows.Next() {
		var entry models.AuditEntry
		if err := query.ScanRows(rows, &entry); err != nil {
			return page, err
		}
		shown := strings.Join([]string{entry.Actor, entry.Subject, entry.Summary.Searchable()}, "\n")
		if !strings.Contains(strings.ToLower(shown), wanted) {
			continue
		}
		page.More = page.Total == int64(skip+page.Size+auditListing.countAhead)
		if page.More {
			break
		}
		page.Total++
		if page.Total > int64(skip) && len(page.Items) < page.Size {
			page.Items = append(page.Items, entry)
		}
	}
	return page, rows.Err()
}
