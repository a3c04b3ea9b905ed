package alerts

import (
	"cmp"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// A channel's filters select the jobs that it sends alerts about. Migrations and categories are stored by id, so that a filter
// still works after they are renamed or moved.

func setFilters(tx *gorm.DB, row *models.AlertChannel, edit ChannelEdit) error {
	var problems fault.Fields
	row.Owners, row.MigrationIDs, row.CategoryIDs, row.Mentions = nil, nil, nil, alert.Mentions{}
	for _, owner := range edit.Owners {
		problems.Include("owners", spec.CheckLogin(app.NormalLogin(owner)))
		row.Owners = append(row.Owners, app.NormalLogin(owner))
	}
	for _, name := range edit.Migrations {
		found, err := models.MigrationByName(tx.Omit("known"), name)
		problems.Include("migrations", err)
		row.MigrationIDs = append(row.MigrationIDs, found.ID)
	}
	for _, text := range edit.Categories {
		id, err := categoryNamed(tx, text)
		problems.Include("categories", err)
		row.CategoryIDs = append(row.CategoryIDs, id)
	}
	for owner, id := range edit.Mentions {
		problems.Include("mentions", spec.CheckLogin(app.NormalLogin(owner)))
		row.Mentions[app.NormalLogin(owner)] = id
	}
	problems.Include("mentions", row.Mentions.Validate(row.Kind))
	return problems.Err()
}

func categoryNamed(tx *gorm.DB, text string) (int64, error) {
	path, err := spec.ParseCategoryPath(text)
	if err != nil || len(path) == 0 {
		return 0, cmp.Or(err, error(fault.New(fault.Invalid, "This is required.")))
	}
	branch, err := models.BranchAt(tx, path)
	if err != nil {
		return 0, err
	}
	return branch.Last().ID, nil
}

// nameFilters fills in the names of the channel's Migrations and Categories from their ids. It skips any that have been deleted.
func (c *Channel) nameFilters(tx *gorm.DB) error {
	if len(c.MigrationIDs) > 0 {
		err := tx.Model(&models.Migration{}).Where("id IN ?", c.MigrationIDs).Order("lower(name)").Pluck("name", &c.Migrations).Error
		if err != nil {
			return err
		}
	}
	if len(c.CategoryIDs) == 0 {
		return nil
	}
	branches, err := models.Branches(tx, c.CategoryIDs)
	for _, id := range c.CategoryIDs {
		if branch := branches[id]; len(branch) > 0 {
			c.Categories = append(c.Categories, branch.Path().String())
		}
	}
	return err
}

// channelsOf returns the channels whose filters match a job.
func channelsOf(tx *gorm.DB, job models.Job, channels []models.AlertChannel) (wanted []models.AlertChannel, err error) {
	for _, row := range channels {
		channel := Channel{AlertChannel: row}
		if err := channel.nameFilters(tx); err != nil {
			return nil, err
		}
		filed, err := channel.hasCategoryOf(tx, job)
		if err != nil {
			return nil, err
		}
		owned := len(channel.Owners) == 0 || slices.Contains(channel.Owners, job.Owner)
		inMigration := job.MigrationID != nil && slices.Contains(channel.MigrationIDs, *job.MigrationID)
		member := len(channel.Migrations) == 0 || inMigration
		if owned && member && filed {
			wanted = append(wanted, row)
		}
	}
	return wanted, nil
}

// hasCategoryOf reports whether a job matches the channel's category filter. It checks the category in the job's definition as
// well as the catalog, because the catalog has no entry for a table until a run has created it.
func (c *Channel) hasCategoryOf(tx *gorm.DB, job models.Job) (bool, error) {
	own, _ := spec.ParseCategoryPath(job.Spec.Category)
	holdsOwn := func(text string) bool {
		path, _ := spec.ParseCategoryPath(text)
		return len(own) >= len(path) && slices.EqualFunc(own[:len(path)], path, strings.EqualFold)
	}
	if len(c.Categories) == 0 || slices.ContainsFunc(c.Categories, holdsOwn) {
		return true, nil
	}
	var filed int64
	err := tx.Table("category_members").Joins("JOIN catalog_tables t ON t.id = table_id").
		Where("category_id IN ? AND t.connection_id = ? AND t.name = ?",
			c.CategoryIDs, job.TargetID, strings.ToLower(job.Spec.Target.Table)).
		Count(&filed).Error
	return filed > 0, err
}
