package datax

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// The name suffixes of the SQL jobs that are created from a writer's preSql and postSql.
const (
	preSuffix  = "-pre"
	postSuffix = "-post"
)

// odpsWriter imports an odpswriter into a job's target.
type odpsWriter struct {
	job         *spec.Job
	params      *parameters
	connections *connections
}

// read fills in the job's target, and returns the writer's preSql and postSql. columns is the reader's column list, which is paired
// with the writer's.
func (w odpsWriter) read(writer *node, columns []spec.Column) (before, after string) {
	target := &w.job.Target
	target.Table = unticked(writer.at("table").required().text())
	writer.at("table").becomes("target.table")
	w.pair(writer.at("column").required(), columns, w.readPartition(writer.at("partition")))
	w.readTruncate(writer.at("truncate").required())
	target.EmptyAsNull = writer.at("emptyAsNull").boolean()
	writer.at("emptyAsNull").becomes("target.empty_as_null")
	before, after = w.readScript(writer.at("preSql"), preSuffix), w.readScript(writer.at("postSql"), postSuffix)
	w.guardTarget(writer.at("preSql"), before)
	writer.ignoreKeys("blockSizeInMB isCompress compress maxRetryTime writeTimeoutInMs dynamicPartitionMemUsageFlushIntervalInMinute", "MaxSync sizes, compresses and retries its uploads by itself.")
	writer.ignoreKeys("isSupportThreeModel useSpecialSecret encoding", toolSetting)
	writer.ignoreKeys("consistencyCommit", "MaxSync always commits all of a run's rows together.")
	writer.ignoreKeys("maxFieldLength maxOdpsFieldLength enableOverLengthOutput maxOverLengthOutputCount", "MaxSync never cuts a value. One that is too long rejects its row.")
	writer.ignoreKeys("calendarType calendarLenient calendarTimeZone useDateWithCalendar", "A DATE keeps its year, month and day.")
	writer.at("overLengthRule").warnUnless("MaxSync never cuts a value. One that is too long rejects its row.", "keepOn")
	for _, key := range []string{"supportDynamicPartition", "partitionColumnMapping"} {
		if !writer.at(key).accept() {
			writer.at(key).refuse("An imported job writes one partition. To partition rows by their time, make a job of mode %s or %s.", spec.Window, spec.Merge)
		}
	}
	target.Connection = w.connections.connectMaxCompute(writer).Name
	return before, after
}

func (c *connections) connectMaxCompute(writer *node) spec.Connection {
	writer.at("accountType").refuseUnless("MaxSync signs in with an Alibaba Cloud AccessKey.", "aliyun")
	schema := writer.either("schema", "schemaName")
	if key := writer.at("datasource"); !key.isEmpty() {
		connection := c.datasource(key, spec.MaxCompute)
		const elsewhere i18n.Format = "The connection writes to another project or schema. Use a connection to this one."
		writer.at("project").refuseUnless(elsewhere, connection.Project)
		schema.refuseUnless(elsewhere, cmp.Or(connection.Schema, "default"))
		writer.ignoreKeys("odpsServer tunnelServer tunnelQuota accessId accessKey securityToken", "The saved connection has its own.")
		return connection
	}
	wanted := spec.Connection{
		Type: spec.MaxCompute, Project: writer.at("project").required().text(), Schema: schema.credential(),
		Endpoint: writer.at("odpsServer").required().secret(), TunnelEndpoint: writer.at("tunnelServer").credential(),
		AccessKeyID: writer.at("accessId").required().credential(), AccessKeySecret: writer.at("accessKey").credential(),
		STSToken: writer.at("securityToken").credential(), TunnelQuota: writer.at("tunnelQuota").credential(),
	}
	if wanted.TunnelQuota == "default" { // DataWorks' name for the shared Tunnel quota
		wanted.TunnelQuota = ""
	}
	writer.at("project").honour("It goes into the connection, unless a saved one is used.")
	return c.link(writer.at("odpsServer"), wanted, readsNoOther)
}

func (w odpsWriter) readPartition(key *node) spec.Partition {
	var levels []string
	for _, item := range key.all() {
		levels = append(levels, item.template())
	}
	w.job.Target.Partition = strings.Join(levels, ",")
	partition, err := spec.ParsePartition(w.params.example(w.job.Target.Partition))
	key.refuseFor(err)
	key.becomes("target.partition")
	return partition
}

func (w odpsWriter) readTruncate(key *node) {
	switch {
	case key.boolean():
		w.job.Mode, w.job.OverwriteExisting = spec.Replace, true
		key.honour("Mode %s, with %s. The old rows stay until the new are committed, and a run that reads no rows asks first.", spec.Replace, i18n.Setting("overwrite_existing"))
	case !w.job.Source.Format.IsZero():
		w.job.Mode = spec.Append
		key.differs("Mode %s. A file's lines are added once, where DataX would add them in every run.", spec.Append)
	default:
		w.job.Mode = spec.Append
		key.honour("Mode %s. A saved job asks before it adds a business date's rows again.", spec.Append)
	}
}

// pair matches the reader's columns with the writer's by position, as DataX does. If either list is *, it sets target.columns, so
// that each run does the pairing.
func (w odpsWriter) pair(key *node, columns []spec.Column, partition spec.Partition) {
	names := spec.Names{spec.AllColumns}
	if !key.isStar() {
		names = readNames(key, partition)
	}
	switch {
	case len(columns) == 0 || key.isStar():
		w.job.Target.Columns = names
	case len(columns) > len(names):
		key.refuse("The source gives %d columns, but only %d of the target's are there to pair them with.", len(columns), len(names))
	default:
		for i := range columns {
			if columns[i].Name != names[i] {
				columns[i].As = names[i]
			}
		}
		if len(names) > len(columns) {
			key.remark(Differs, "No source column fills %s, so it gets NULL.", strings.Join(names[len(columns):], ", "))
		}
	}
	w.job.Source.Columns = columns
	key.honour("These are paired with the reader's columns by position.")
}

func readNames(key *node, partition spec.Partition) (names []string) {
	taken := map[string]bool{}
	for _, level := range partition {
		taken[level.Column] = true
	}
	for _, item := range key.all() {
		name := unticked(item.text())
		if !spec.IsColumnName(name) {
			item.refuse("MaxCompute does not accept the name %s. Use up to 128 letters, digits and _, and start with a letter.", name)
		} else if taken[strings.ToLower(name)] {
			item.refuse("Another column, or the partition, is already called %s.", name)
		}
		names, taken[strings.ToLower(name)] = append(names, name), true
	}
	return names
}

func (w odpsWriter) readScript(key *node, suffix string) string {
	var statements []string
	for _, item := range key.all() {
		if statement := item.statement(); statement != "" {
			if strings.Contains(statement, "--") { // the semicolon must not end up in a comment
				statement += "\n"
			}
			statements = append(statements, statement+";")
		}
	}
	if len(statements) > 0 {
		key.differs("It becomes the SQL job %s. Give the first of the file's jobs a schedule, and the others follow it.", w.job.Name+suffix)
	}
	return strings.Join(statements, "\n")
}

// guardTarget refuses a preSql that deletes the target's rows, because a failed copy would then leave the target empty.
func (w odpsWriter) guardTarget(preSQL *node, sql string) {
	table := "[\\w.`]*\\b" + regexp.QuoteMeta(w.job.Target.Table) + "\\b`?"
	clears, err := regexp.Compile(`(?i)\b(?:(?:(?:truncate|drop|overwrite)\s+table|delete\s+from)\s+(?:if\s+exists\s+)?` + table + `|alter\s+table\s+` + table + `\s+drop\b)`)
	if err == nil && w.job.Target.Table != "" && clears.MatchString(w.params.example(sql)) {
		preSQL.refuse("It removes rows of the target before the copy, so a failed copy would lose them. Set truncate to true, or move it to postSql.")
	}
}

func unticked(name string) string { return strings.Trim(name, "`") }
