package app

import (
	"context"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// GraphNode is a job in the dependency graph.
type GraphNode struct {
	Name   string    `json:"name"`
	Mode   spec.Mode `json:"mode"`
	Paused bool      `json:"paused,omitempty"`
	// After names the job's upstream jobs, which come earlier in the graph's list.
	After []string `json:"after,omitempty"`
	// Depth is 0 for a job with no upstream job, and otherwise one more than the greatest Depth of its upstream jobs.
	Depth int `json:"depth"`
	// LastRunID and Status are empty for a job that has never run.
	LastRunID int64         `json:"last_run_id,omitempty"`
	Status    models.Status `json:"status,omitempty"`
}

// Graph returns a job with all its upstream and downstream jobs, upstream jobs first. With an empty name, it returns every job
// that has an upstream or downstream job.
func (s Jobs) Graph(ctx context.Context, name string) ([]GraphNode, error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	query := s.app.DB.Read(ctx).Where("id IN (SELECT job_id FROM dependencies UNION SELECT upstream_id FROM dependencies)")
	if name != "" {
		job, err := models.JobByName(s.app.DB.Read(ctx), name)
		if err != nil {
			return nil, err
		}
		query = s.app.DB.Read(ctx).Where("id IN ("+relatives+")", job.ID, job.ID)
	}
	var jobs []models.Job
	query = query.Select("id", "spec", "last_run_id").Preload("LastRun", func(tx *gorm.DB) *gorm.DB { return tx.Select("id", "status") })
	if err := query.Order("lower(name)").Find(&jobs).Error; err != nil {
		return nil, err
	}
	var ids []int64
	for _, job := range jobs {
		ids = append(ids, job.ID)
	}
	links, err := FindByIDs[models.Dependency](s.app.DB.Read(ctx).Order("upstream_id"), "job_id IN ?", ids)
	return graphOf(jobs, links), err
}

const relatives = `WITH RECURSIVE
	earlier (id) AS (SELECT CAST(? AS BIGINT) UNION SELECT upstream_id FROM dependencies JOIN earlier ON job_id = earlier.id),
	later (id) AS (SELECT CAST(? AS BIGINT) UNION SELECT job_id FROM dependencies JOIN later ON upstream_id = later.id)
	SELECT id FROM earlier UNION SELECT id FROM later`

// graphOf builds the graph from the stored links instead of each job's `after`, because the links list a migration's jobs one by
// one.
func graphOf(jobs []models.Job, links []models.Dependency) []GraphNode {
	names, upstreams := map[int64]string{}, map[int64]spec.Names{}
	for _, job := range jobs {
		names[job.ID] = job.Spec.Name
	}
	for _, link := range links {
		upstreams[link.JobID] = append(upstreams[link.JobID], names[link.UpstreamID])
	}
	definitions, lastRuns := make([]spec.Job, len(jobs)), map[string]*models.Run{}
	for i, job := range jobs {
		definitions[i], lastRuns[job.Spec.Name] = job.Spec, job.LastRun
		definitions[i].After = upstreams[job.ID]
	}
	ordered, _ := spec.InOrder(definitions)
	nodes, byName := make([]GraphNode, len(ordered)), map[string]GraphNode{}
	for i, job := range ordered {
		node := GraphNode{Name: job.Name, Mode: job.Mode, Paused: job.Paused}
		for _, name := range job.After {
			if earlier, shown := byName[strings.ToLower(name)]; shown {
				node.After, node.Depth = append(node.After, earlier.Name), max(node.Depth, earlier.Depth+1)
			}
		}
		if run := lastRuns[job.Name]; run != nil {
			node.LastRunID, node.Status = run.ID, run.Status
		}
		nodes[i], byName[strings.ToLower(job.Name)] = node, node
	}
	return nodes
}
