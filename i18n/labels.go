package i18n

import "maps"

// labels has the form and label of every setting that a sentence or a fault can name. Tests check it against the keys of
// engine/spec, and against the labels in the forms.
var labels = map[Form]map[string]Format{
	JobForm: {
		"name":               "Name",
		"description":        "Description",
		"category":           "Catalog category",
		"mode":               "Mode",
		"sql":                "MaxCompute SQL",
		"key":                "Columns that identify a row",
		"created.column":     "Creation time",
		"created.unit":       "Unit of the creation time",
		"updated.column":     "Update time",
		"updated.unit":       "Unit of the update time",
		"deletes":            "When a row is deleted in the source",
		"overlap":            "Look back",
		"reread_days":        "Days between full comparisons",
		"skip_key_check":     "Trust the update time, and skip the check of all keys",
		"new_columns":        "When the source gains a column",
		"equal_rows":         "Rows that equal a row of another file",
		"allow_empty":        "Let an empty source empty the target",
		"overwrite_existing": "Take over a table that already holds data",
		"max_rejects":        "Rejected rows to tolerate",
		"max_reject_percent": "Percentage of rejected rows to tolerate",
		"parallelism":        "Parallel readers",
		"rate_limit":         "Most rows to read each second",
		"compression":        "Upload compression",
		"params":             "Parameters",
		"when.every":         "How often",
		"after":              "Run after these jobs",
		"after_previous":     "Wait for this job's previous date",
		"owner":              "Owner",
		"priority":           "Priority",
		"checks":             "Quality checks",
		"retries":            "Retries",
		"timeout":            "Time limit",
		"deadline":           "Deadline",
		"changes":            "Sync in real time",
		"latency":            "Longest wait for a change",

		"partition_by.period": "One partition for each",
		"partition_by.column": "Partition column",

		"source.connection":       "Source connection",
		"source.table":            "Table or view",
		"source.shards":           "Shard tables",
		"source.query":            "A query, in place of the table",
		"source.computed":         "Computed columns",
		"source.shard_column":     "Column that names the shard",
		"source.where":            "Only rows where",
		"source.columns":          "Columns",
		"source.exclude":          "Rules that leave columns out",
		"source.mask":             "Rules that mask columns",
		"source.zero_dates":       "Dates such as 0000-00-00",
		"source.charsets":         "Real charsets of garbled text",
		"source.remaining_column": "Column for the remaining fields",

		"source.format.type":              "Format",
		"source.format.growing":           "How the files arrive",
		"source.format.charset":           "Charset",
		"source.format.separator":         "Separator",
		"source.format.line_separator":    "Line separator",
		"source.format.key_separator":     "Between key and value",
		"source.format.quote":             "Quotation mark",
		"source.format.skip_lines":        "Lines to skip at the top",
		"source.format.header":            "Header",
		"source.format.null_marker":       "Text that stands for NULL",
		"source.format.null_placeholders": "Take n/a, NaN and #DIV/0! among numbers and dates for NULL",
		"source.format.keep_spaces":       "Keep the spaces around text",
		"source.format.decimal_mark":      "Decimal mark",
		"source.format.date_format":       "Date format",
		"source.format.timezone":          "Time zone",
		"source.format.sheet":             "Sheet of a workbook",
		"source.format.url_decode":        "Undo URL encoding, such as %%20",
		"source.format.pattern":           "Pattern",

		"target.connection":    "MaxCompute connection",
		"target.table":         "Target table",
		"target.partition":     "Partition",
		"target.columns":       "Target columns by position",
		"target.empty_as_null": "Write NULL for empty text",
		"target.delta":         "Make it a Delta table",
		"target.lifecycle":     "Lifecycle in days",
	},
	SourceForm: {
		"timezone":        "Time zone",
		"host":            "Host",
		"port":            "Port",
		"user":            "User",
		"password":        "Password",
		"database":        "Database",
		"tls":             "TLS mode",
		"tls_ca":          "Certificate authority",
		"max_connections": "Most connections at once",
		"max_spool_mb":    "Spool size in MiB",
		"protect":         "Protected columns",
		"trust":           "Trusted columns",
		"hosts":           "Other hosts",
		"replica_set":     "Name of the replica set",
		"auth_database":   "Auth database",
		"read_preference": "Read preference",
		"path":            "Path",

		"ssh.host":        "Bastion's host",
		"ssh.port":        "Bastion's port",
		"ssh.user":        "SSH user",
		"ssh.password":    "SSH password",
		"ssh.private_key": "Private key",
		"ssh.passphrase":  "Private key's passphrase",
		"ssh.host_key":    "Bastion's host key",
	},
	TargetForm: {
		"endpoint":          "Endpoint",
		"project":           "Project",
		"credentials":       "Credentials",
		"access_key_id":     "AccessKey ID",
		"access_key_secret": "AccessKey Secret",
		"sts_token":         "STS token",
		"tunnel_endpoint":   "Tunnel endpoint",
		"schema":            "Schema",
		"quota":             "SQL quota",
		"tunnel_quota":      "Tunnel quota",
		"region":            "Region",
		"types":             "Data types of new tables",
		"max_instances":     "Most SQL instances at once",
		"priority":          "SQL priority",
	},
	OtherForm: {
		"source.tables": "Take the tables that match",
		"source.skip":   "But skip those that match",
	},
	NoField: {
		"source":        "Source",
		"source.format": "How to read the file",
		"source.except": "Exceptions to the rules",
		"target":        "Target",
		"ssh":           "SSH bastion",
		"overrides":     "Table by table",
		"paused":        "Paused",
		"maxsync plan":  "Preview",

		// The consents, each labelled with the words on its button.
		"accept_loss":       "Give up those rows",
		"repeat_append":     "Add the rows again",
		"add_changed_files": "Add every row",
		"add_unconfirmed":   "They are missing: add them",
		"skip_unconfirmed":  "They are there: go on",
		"only_new_rows":     "Add only the new rows",
		"reload_files":      "Add the rows",
		"after_restore":     "Add the rows",
		"ignore_checks":     "Run despite the checks",
		"load_today":        "Load today's rows",
		"replace_snapshot":  "Replace that day's snapshot",
	},
	JobFile: {
		"source.format.fields":  "Columns of the file",
		"join":                  "Text between an array's elements",
		"unset":                 "Settings that a table is without",
		"password_env":          "Variable that holds the password",
		"access_key_id_env":     "Variable that holds the AccessKey ID",
		"access_key_secret_env": "Variable that holds the AccessKey Secret",
		"sts_token_env":         "Variable that holds the STS token",
		"ssh.private_key_env":   "Variable that holds the private key",
		"ssh.passphrase_env":    "Variable that holds the passphrase",
		"ssh.password_env":      "Variable that holds the SSH password",
	},
	CommandLine: {
		"--data":     "Data directory",
		"--database": "MaxSync's own database",
	},
}

// aliases are the settings whose input in a form has a different name from their key.
var aliases = map[string]Field{
	"created":       {JobForm, "created.column", "Creation time"},
	"updated":       {JobForm, "updated.column", "Update time"},
	"partition_by":  {JobForm, "partition_by.period", "One partition for each"},
	"schedule":      {JobForm, "when.every", "How often"},
	"--add-columns": {UploadForm, "new_columns", "A column that the table lacks"},
	"-p":            {OtherForm, "params", "Parameters"},
}

var fields = func() map[string]Field {
	all := maps.Clone(aliases)
	for form, ofForm := range labels {
		for path, label := range ofForm {
			all[path] = Field{form, path, label}
		}
	}
	return all
}()

// choices has the labels of the values that a form shows differently from a job file, such as "Full copy" for mode: replace.
var choices = map[Setting]Format{
	"mode=replace": "Full copy",
	"mode=merge":   "Merge changes",
	"mode=window":  "Incremental by time",
	"mode=history": "History table",
	"mode=append":  "Append each run",
	"mode=auto":    "Choose for me",
	"mode=sql":     "The result of my SQL",

	"deletes=remove": "Remove it too",
	"deletes=keep":   "Keep it",
	"deletes=mark":   "Keep it, and mark it",

	"source.mask=hash": "Hash",

	"created.unit=seconds":      "Unix seconds",
	"created.unit=milliseconds": "Unix milliseconds",
	"created.unit=microseconds": "Unix microseconds",

	"source.format.type=csv":     "CSV",
	"source.format.type=tsv":     "TSV",
	"source.format.type=xlsx":    "Excel (xlsx)",
	"source.format.type=jsonl":   "JSON Lines",
	"source.format.type=kv":      "Log of keys and values",
	"source.format.type=nginx":   "nginx access log",
	"source.format.type=pattern": "Lines that match a pattern",

	"header=true":   "A row names the columns",
	"header=false":  "No row names the columns",
	"growing=true":  "They grow like logs",
	"growing=false": "Each arrives whole",

	"equal_rows=ask":  "Stop and ask",
	"equal_rows=add":  "Add them, since files can have equal rows",
	"equal_rows=skip": "Leave them out, since files can overlap",

	"tls=preferred":       "Encrypt if the server can",
	"tls=required":        "Always encrypt",
	"tls=verify_ca":       "Always encrypt, and check the certificate",
	"tls=verify_identity": "Always encrypt, and check the certificate and host name",
	"tls=disabled":        "Never encrypt",
}
