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

// write fills in the job's target from an odpswriter. columns is the reader's column list, which is paired with the writer's.
func (c *converter) write(s step, columns []spec.Column) {
	if c.plugin(s, "writer", "odps") == "" {
		return
	}
	writer, target := s.parameter, &c.job.Target
	target.Table = unticked(c.text(c.required(writer.at("table"))))
	c.becomes(writer.at("table"), "target.table")
	c.pair(c.required(writer.at("column")), columns, c.readPartition(writer.at("partition")))
	c.readTruncate(c.required(writer.at("truncate")))
	target.EmptyAsNull = c.boolean(writer.at("emptyAsNull"))
	c.becomes(writer.at("emptyAsNull"), "target.empty_as_null")
	c.before, c.after = c.readScript(writer.at("preSql"), preSuffix), c.readScript(writer.at("postSql"), postSuffix)
	c.guardTarget(writer.at("preSql"))
	c.ignoreAll(writer,
		ignoredKeys{"blockSizeInMB isCompress compress maxRetryTime writeTimeoutInMs dynamicPartitionMemUsageFlushIntervalInMinute", "MaxSync sizes, compresses and retries its uploads by itself."},
		ignoredKeys{"isSupportThreeModel useSpecialSecret encoding", "It sets up DataX or DataWorks itself."},
		ignoredKeys{"consistencyCommit", "MaxSync always commits all of a run's rows together."},
		ignoredKeys{"maxFieldLength maxOdpsFieldLength enableOverLengthOutput maxOverLengthOutputCount", "MaxSync never cuts a value. One that is too long rejects its row."},
		ignoredKeys{"calendarType calendarLenient calendarTimeZone useDateWithCalendar", "A DATE keeps its year, month and day."})
	c.warnUnless(writer.at("overLengthRule"), "MaxSync never cuts a value. One that is too long rejects its row.", "keepOn")
	for _, key := range []string{"supportDynamicPartition", "partitionColumnMapping"} {
		if !c.accept(writer.at(key), nil) {
			c.refuse(writer.at(key), "An imported job writes one partition. To partition rows by their time, make a job of mode %s or %s.", spec.Window, spec.Merge)
		}
	}
	target.Connection = c.connectMaxCompute(writer).Name
}

func (c *converter) connectMaxCompute(writer *node) spec.Connection {
	c.refuseUnless(writer.at("accountType"), "MaxSync signs in with an Alibaba Cloud AccessKey.", "aliyun")
	schema := c.either(writer, "schema", "schemaName")
	if key := writer.at("datasource"); !key.isEmpty() {
		connection := c.datasource(key, spec.MaxCompute)
		const elsewhere i18n.Format = "The connection writes to another project or schema. Use a connection to this one."
		c.refuseUnless(writer.at("project"), elsewhere, connection.Project)
		c.refuseUnless(schema, elsewhere, cmp.Or(connection.Schema, "default"))
		c.ignoreAll(writer, ignoredKeys{"odpsServer tunnelServer tunnelQuota accessId accessKey securityToken", "The saved connection has its own."})
		return connection
	}
	wanted := spec.Connection{
		Type: spec.MaxCompute, Project: c.text(c.required(writer.at("project"))), Schema: c.credential(schema),
		Endpoint: c.secret(c.required(writer.at("odpsServer"))), TunnelEndpoint: c.credential(writer.at("tunnelServer")),
		AccessKeyID: c.credential(c.required(writer.at("accessId"))), AccessKeySecret: c.credential(writer.at("accessKey")),
		STSToken: c.credential(writer.at("securityToken")), TunnelQuota: c.credential(writer.at("tunnelQuota")),
	}
	if wanted.TunnelQuota == "default" { // DataWorks' name for the shared Tunnel quota
		wanted.TunnelQuota = ""
	}
	c.honour(writer.at("project"), "It goes into the connection, unless a saved one is used.")
	return c.link(writer.at("odpsServer"), wanted, readsNoOther)
}

func (c *converter) readPartition(key *node) spec.Partition {
	var levels []string
	for _, item := range key.all() {
		levels = append(levels, c.template(item))
	}
	c.job.Target.Partition = strings.Join(levels, ",")
	partition, err := spec.ParsePartition(c.example(c.job.Target.Partition))
	c.refuseFor(key, err)
	c.becomes(key, "target.partition")
	return partition
}

func (c *converter) readTruncate(key *node) {
	switch {
	case c.boolean(key):
		c.job.Mode, c.job.OverwriteExisting = spec.Replace, true
		c.honour(key, "Mode %s, with %s. The old rows stay until the new are committed, and a run that reads no rows asks first.", spec.Replace, i18n.Setting("overwrite_existing"))
	case !c.job.Source.Format.IsZero():
		c.job.Mode = spec.Append
		c.differs(key, "Mode %s. A file's lines are added once, where DataX would add them in every run.", spec.Append)
	default:
		c.job.Mode = spec.Append
		c.honour(key, "Mode %s. A saved job asks before it adds a business date's rows again.", spec.Append)
	}
}

func (c *converter) isStar(key *node) bool {
	items := key.all()
	return len(items) == 1 && strings.TrimSpace(c.fill(reference, items[0].text)) == "*"
}

// pair matches the reader's columns with the writer's by position, as DataX does. If either list is *, it sets target.columns, so
// that each run does the pairing.
func (c *converter) pair(key *node, columns []spec.Column, partition spec.Partition) {
	names := spec.Names{spec.AllColumns}
	if !c.isStar(key) {
		names = c.readNames(key, partition)
	}
	switch {
	case len(columns) == 0 || c.isStar(key):
		c.job.Target.Columns = names
	case len(columns) > len(names):
		c.refuse(key, "The source gives %d columns, but only %d of the target's are there to pair them with.", len(columns), len(names))
	default:
		for i := range columns {
			if columns[i].Name != names[i] {
				columns[i].As = names[i]
			}
		}
		if len(names) > len(columns) {
			c.remark(key, Differs, "No source column fills %s, so it gets NULL.", strings.Join(names[len(columns):], ", "))
		}
	}
	c.job.Source.Columns = columns
	c.honour(key, "These are paired with the reader's columns by position.")
}

func (c *converter) readNames(key *node, partition spec.Partition) (names []string) {
	taken := map[string]bool{}
	for _, level := range partition {
		taken[level.Column] = true
	}
	for _, item := range key.all() {
		name := unticked(c.text(item))
		if !spec.IsColumnName(name) {
			c.refuse(item, "MaxCompute does not accept the name %s. Use up to 128 letters, digits and _, and start with a letter.", name)
		} else if taken[strings.ToLower(name)] {
			c.refuse(item, "Another column, or the partition, is already called %s.", name)
		}
		names, taken[strings.ToLower(name)] = append(names, name), true
	}
	return names
}

func (c *converter) readScript(key *node, suffix string) string {
	var statements []string
	for _, item := range key.all() {
		if statement := c.readStatement(item); statement != "" {
			if strings.Contains(statement, "--") { // the semicolon must not end up in a comment
				statement += "\n"
			}
			statements = append(statements, statement+";")
		}
	}
	if len(statements) > 0 {
		c.differs(key, "It becomes the SQL job %s. Give the first of the file's jobs a schedule, and the others follow it.", c.job.Name+suffix)
	}
	return strings.Join(statements, "\n")
}

// guardTarget refuses a preSql that deletes the target's rows, because a failed copy would then leave the target empty.
func (c *converter) guardTarget(preSQL *node) {
	table := "[\\w.`]*\\b" + regexp.QuoteMeta(c.job.Target.Table) + "\\b`?"
	clears, err := regexp.Compile(`(?i)\b(?:(?:(?:truncate|drop|overwrite)\s+table|delete\s+from)\s+(?:if\s+exists\s+)?` + table + `|alter\s+table\s+` + table + `\s+drop\b)`)
	if err == nil && c.job.Target.Table != "" && clears.MatchString(c.example(c.before)) {
		c.refuse(preSQL, "It removes rows of the target before the copy, so a failed copy would lose them. Set truncate to true, or move it to postSql.")
	}
}

func unticked(name string) string { return strings.Trim(name, "`") }
