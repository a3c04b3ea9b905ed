package sandbox

import (
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/warehouse"
)

// Edition is a project's data type edition.
type Edition string

// MaxCompute's data type editions, one of which the sandbox's project uses.
const (
	Edition1    Edition = ""
	Edition2    Edition = "2.0"
	EditionHive Edition = "hive"
)

// Profile says what kind of project the sandbox is. The zero value is a project in the 1.0 edition with no delays or failures. Requests
// that are signed with OwnerKeyID are exempt from a profile's delays, failures and refusals.
type Profile struct {
	Edition Edition
	// Settings are more of the project's properties, which a job's own hints override.
	Settings map[string]string
	// InstanceTime is how long each SQL instance waits before it starts work. If it is set, an asynchronous download session is also not
	// ready at first.
	InstanceTime time.Duration
	// DownloadControl refuses every download of a table, or of a result that was read from a table, until GrantDownload is called.
	DownloadControl bool
	// FailEvery makes every nth SQL instance fail with an internal error, before it has changed anything.
	FailEvery int
}

// OwnerKeyID is the AccessKey id of the project's owner. The owner's secret is Config.AccessKeySecret.
const OwnerKeyID = "sandbox-owner"

func (c call) byOwner() bool {
	return strings.HasPrefix(c.Header.Get("Authorization"), "ODPS "+OwnerKeyID+":")
}

// settings returns the project's properties.
func (p Profile) settings() map[string]string {
	settings := map[string]string{
		"odps.sql.allow.fullscan":               "false",
		"odps.sql.type.system.odps2":            strconv.FormatBool(p.Edition != Edition1),
		"odps.sql.decimal.odps2":                strconv.FormatBool(p.Edition != Edition1),
		"odps.sql.hive.compatible":              strconv.FormatBool(p.Edition == EditionHive),
		"odps.security.enabledownloadprivilege": strconv.FormatBool(p.DownloadControl),
		"odps.table.lifecycle":                  "optional",
		"odps.timezone":                         "Asia/Shanghai",
	}
	maps.Copy(settings, p.Settings)
	return settings
}

// internalErrors are the error codes that the vendor's PyODPS treats as internal failures of the service.
var internalErrors = []string{refusal.Internal, refusal.DataVersion, refusal.ServerFault}

// injectedFault returns how long the next SQL instance must wait, and the error that it must then fail with, if any. The caller holds mu.
func (s *Server) injectedFault(byOwner bool) (wait time.Duration, failure error) {
	profile := s.config.Profile
	if wait = s.controls.takeDelay(); byOwner {
		return wait, nil
	}
	if s.controls.submitted++; profile.FailEvery > 0 && s.controls.submitted%profile.FailEvery == 0 {
		code := internalErrors[s.controls.submitted/profile.FailEvery%len(internalErrors)]
		failure = refusal.SQL(code, "the sandbox fails one instance in %d", profile.FailEvery)
	}
	return wait + profile.InstanceTime, failure
}

// GrantDownload allows downloads in a project with Profile.DownloadControl, until revoke is called.
func (s *Server) GrantDownload() (revoke func()) {
	s.downloadGranted.Store(true)
	return func() { s.downloadGranted.Store(false) }
}

// allowDownload applies Download control to an object of the project, such as tables/orders.
func (s *Server) allowDownload(c call, object string) error {
	if !s.config.Profile.DownloadControl || s.downloadGranted.Load() || c.byOwner() {
		return nil
	}
	return s.lacks("Download", "/"+object)
}

func (s *Server) lacks(privilege, object string) error {
	return refusal.SQL(refusal.Denied, "Authorization Failed [4019], You have NO privilege 'odps:%s' on {acs:odps:*:projects/%s%s}.",
		privilege, s.config.Project, object)
}

// Reclaim does what the service does once a day: it drops the tables and partitions that are older than their lifecycle, by the sandbox's
// clock. A partitioned table stays after its last partition is dropped, unless it was created with lifecycle.deletemeta.
func (s *Server) Reclaim() error {
	for _, table := range s.warehouse.Tables(func(t *catalog.Table) bool { return t.Lifecycle > 0 }) {
		name, limit := "`"+table.Name.Schema+"`.`"+table.Name.Table+"`", s.config.Now().AddDate(0, 0, -table.Lifecycle)
		var stale []string
		for key, partition := range table.Partitions {
			if partition.Modified.Before(limit) {
				stale = append(stale, "PARTITION ("+strings.NewReplacer("=", "='", "/", "', ").Replace(table.Spec(key))+"')")
			}
		}
		if len(stale) == 0 {
			continue
		}
		sql := "ALTER TABLE " + name + " DROP " + strings.Join(stale, ", ") + ";"
		goesWithLastPartition := table.DeleteMeta && len(stale) == len(table.Partitions)
		if !table.Partitioned() || goesWithLastPartition {
			sql = "DROP TABLE " + name + ";"
		}
		hints := map[string]string{"odps.namespace.schema": "true"}
		job := warehouse.Job{SQL: sql, Hints: hints, Finish: func(*warehouse.Tx, warehouse.Outcome) {}}
		if err := s.warehouse.Run(s.ctx, job); err != nil {
			return err
		}
	}
	return nil
}
