package runner

import (
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/models"
)

// Depths returns, by job id, the length of each job's longest chain of upstream jobs. A job with no upstream job has depth 0.
//
// A run waits only for upstream runs that already exist. So a caller that calls Enqueue more than once must start the jobs in
// order of depth. Within one call, or one backfill, the order does not matter.
func Depths(tx *gorm.DB) (map[int64]int, error) {
	var links []models.Dependency
	if err := tx.Find(&links).Error; err != nil {
		return nil, err
	}
	upstreams, depths := map[int64][]int64{}, map[int64]int{}
	for _, link := range links {
		upstreams[link.JobID] = append(upstreams[link.JobID], link.UpstreamID)
	}
	var measure func(id int64) int
	measure = func(id int64) int {
		if depths[id] == 0 {
			for _, upstream := range upstreams[id] {
				depths[id] = max(depths[id], measure(upstream)+1)
			}
		}
		return depths[id]
	}
	for id := range upstreams {
		measure(id)
	}
	return depths, nil
}
