package catalog

import (
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// checkNoLingering refuses SQL that may read a lingering column: one that still holds values which a job now excludes or masks.
// It follows the views that the catalog knows.
func checkNoLingering(tx *gorm.DB, project spec.Connection, sql string) error {
	var jobs []models.Job
	if err := tx.Select("name", "target_key", "lingering").Where("lingering IS NOT NULL").Find(&jobs).Error; err != nil || len(jobs) == 0 {
		return err
	}
	seen := map[string]bool{}
	for queries := []viewSQL{{project, sql}}; len(queries) > 0; queries = queries[1:] {
		for _, name := range plan.TablesOf(queries[0].sql).Reads {
			key := models.QualifiedKey(queries[0].project, name)
			if err := refuseLingering(jobs, key, name, queries[0].sql); err != nil {
				return err
			}
			if seen[key] {
				continue
			}
			seen[key] = true
			views, err := viewsAt(tx, key, name)
			if err != nil {
				return err
			}
			queries = append(queries, views...)
		}
	}
	return nil
}

func refuseLingering(jobs []models.Job, key, table, sql string) error {
	for _, job := range jobs {
		if job.TargetKey != key {
			continue
		}
		if at := slices.IndexFunc(job.Lingering, func(column string) bool { return plan.MayReadColumn(sql, column) }); at >= 0 {
			return fault.At("sql", "The column %s of %s still holds values that the job %s now excludes or masks. "+
				"Rebuild the job's target first, or select other columns by name.", job.Lingering[at], table, job.Name)
		}
	}
	return nil
}

// viewSQL is a SELECT, with the project in which its table names are looked up.
type viewSQL struct {
	project spec.Connection
	sql     string
}

// viewsAt returns the definition of the view with a target key, once for each connection that has it in the catalog.
func viewsAt(tx *gorm.DB, key, name string) (found []viewSQL, err error) {
	var views []models.CatalogTable
	name = name[strings.LastIndex(name, ".")+1:]
	if err := tx.Preload("Connection").Where("name = ? AND is_view AND gone_at IS NULL", name).Find(&views).Error; err != nil {
		return nil, err
	}
	for _, view := range views {
		if models.TargetKey(view.Connection.Spec, name) != key {
			continue
		}
		var stored models.CatalogShape
		if err := tx.Where("table_id = ?", view.ID).Limit(1).Find(&stored).Error; err != nil {
			return nil, err
		}
		found = append(found, viewSQL{view.Connection.Spec, stored.Shape.ViewText})
	}
	return found, nil
}
