package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/maxsync/maxsync/engine/spec"
)

// job returns a job that copies the whole table to a target of the same name.
func (t table) job(to project) spec.Job {
	return spec.Job{
		Name: t.name, Mode: spec.Replace, OverwriteExisting: true,
		Source: spec.Source{Connection: t.source.Name, Table: t.name},
		Target: spec.Target{Connection: to.Name, Table: t.name},
	}
}

// mergeJob merges a table by its created_at and updated_at, in unix seconds.
func (t table) mergeJob(to project) spec.Job {
	job := t.job(to)
	job.Mode, job.Deletes = spec.Merge, spec.RemoveDeleted
	job.Created = spec.TimeColumn{Column: "created_at", Unit: spec.Seconds}
	job.Updated = spec.TimeColumn{Column: "updated_at", Unit: spec.Seconds}
	return job
}

// jobFile writes a file for `maxsync exec`. An empty compression is the default one.
func (b *bench) jobFile(t table, to project, compression spec.Compression) (path string, err error) {
	job := t.job(to)
	job.Compression = compression
	return b.writeJSON(spec.File{Connections: []spec.Connection{t.source, to.Connection}, Jobs: []spec.Job{job}})
}

// dataxFile writes a DataX job file that copies the table. By default DataX checks only every ten seconds whether a job has ended.
// The file makes it check every 50 ms, so that the wait does not count as work.
func (b *bench) dataxFile(t table, to project, channels int) (path string, err error) {
	type object = map[string]any
	jdbc := fmt.Sprintf("jdbc:mysql://%s:%d/%s?useSSL=false&allowPublicKeyRetrieval=true&characterEncoding=utf8", t.source.Host, t.source.Port, t.source.Database)
	if t.source.Type == spec.PostgreSQL {
		jdbc = fmt.Sprintf("jdbc:postgresql://%s:%d/%s?sslmode=disable", t.source.Host, t.source.Port, t.source.Database)
	}
	reader := object{
		"username": t.source.User, "password": t.source.Password, "column": []string{"*"}, "splitPk": "id",
		"connection": []object{{"jdbcUrl": []string{jdbc}, "table": []string{t.name}}},
	}
	writer := object{
		"accessId": to.AccessKeyID, "accessKey": to.AccessKeySecret, "odpsServer": to.Endpoint,
		"project": to.Project, "table": t.name, "column": []string{"*"}, "truncate": true,
	}
	return b.writeJSON(object{
		"core": object{"container": object{"job": object{"sleepInterval": 50}}},
		"job": object{
			"setting": object{"speed": object{"channel": channels}, "errorLimit": object{"record": 0}},
			"content": []object{{
				"reader": object{"name": string(t.source.Type) + "reader", "parameter": reader},
				"writer": object{"name": "odpswriter", "parameter": writer},
			}},
		},
	})
}

// dataxCommand returns the command line for DataX, to which the caller appends a job file. It sets TZ, because JDBC reads a
// DATETIME in the process's zone.
func dataxCommand() []string {
	return []string{"env", "TZ=" + zone, "python3", filepath.Join(os.Getenv("DATAX_HOME"), "bin", "datax.py")}
}

func (b *bench) writeJSON(content any) (path string, err error) {
	file, err := os.CreateTemp(b.dir, "*.json")
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(json.NewEncoder(file).Encode(content), file.Close())
}
