package datax

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/maxsync/maxsync/engine/source/drivers"
	"github.com/maxsync/maxsync/engine/spec"
)

const (
	plainName   = `[\pL\pN_$]+`
	hostPattern = `(\[[0-9A-Fa-f:]+\]|[\w.-]+)(?::(\d{1,5}))?`
)

// dialect holds the differences between DataX's readers for MySQL, PostgreSQL and SQL Server.
type dialect struct {
	// kind is the connection type. It is also the DataX plugin's name without "reader", as in mysqlreader.
	kind spec.ConnectionType
	// url captures the host, port, database and options of a JDBC URL, such as sampleURL.
	url       *regexp.Regexp
	sampleURL string
	// readOptions applies a URL's options to the entry that has the URL.
	readOptions func(r *sqlReader, entry *readerConnection, options string)
	// quotes has the pairs of characters that may enclose a name.
	quotes []string
	// schemas is set if a.b means schema.table rather than database.table.
	schemas bool
	// folds is set if the database converts unquoted names to lower case, as PostgreSQL does.
	folds bool
}

var dialects = []dialect{
	{
		kind: spec.MySQL, quotes: []string{"``"},
		url: mysqlURL, sampleURL: "jdbc:mysql://host:3306/database", readOptions: (*sqlReader).readMySQLOptions,
	},
	{
		kind: spec.PostgreSQL, quotes: []string{`""`}, schemas: true, folds: true,
		url: postgresURL, sampleURL: "jdbc:postgresql://host:5432/database", readOptions: (*sqlReader).readPostgresOptions,
	},
	{
		kind: spec.SQLServer, quotes: []string{"[]", `""`}, schemas: true,
		url: sqlServerURL, sampleURL: "jdbc:sqlserver://host:1433;databaseName=database", readOptions: (*sqlReader).readSQLServerOptions,
	},
}

// identifier returns a regular expression that matches a quoted or unquoted name in this dialect.
func (d dialect) identifier() string {
	forms := plainName
	for _, pair := range d.quotes {
		forms += "|" + regexp.QuoteMeta(pair[:1]) + "[^" + regexp.QuoteMeta(pair[1:]) + "]+" + regexp.QuoteMeta(pair[1:])
	}
	return "(" + forms + ")"
}

func (d dialect) isQuoted(name string) bool {
	for _, pair := range d.quotes {
		if len(name) > 2 && name[0] == pair[0] && strings.IndexByte(name[1:], pair[1]) == len(name)-2 {
			return true
		}
	}
	return false
}

func (d dialect) unquoted(name string) string {
	if d.isQuoted(name) {
		return name[1 : len(name)-1]
	}
	return strings.Map(func(r rune) rune {
		if d.folds && r >= 'A' && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, name)
}

// quoted returns a table's quoted name for a query that runs in database. It returns false if the table is in another database,
// which this dialect cannot reach.
func (d dialect) quoted(name spec.TableName, database string) (string, bool) {
	quote := func(part string) string { return d.quotes[0][:1] + part + d.quotes[0][1:] }
	before, table := name.Database, name.Table
	if d.schemas {
		before, table = spec.SplitSchema(table)
	} else if before == database {
		before = ""
	}
	if before != "" {
		before = quote(before) + "."
	}
	return before + quote(table), !d.schemas || name.Database == database
}

// checkFilter validates a WHERE condition offline. For a dialect with no offline parser it accepts anything, and the server checks
// it later.
func (d dialect) checkFilter(sql string) error {
	return checkBy(drivers.SyntaxOf(d.kind).CheckFilter, sql)
}

func (d dialect) checkQuery(sql string) error {
	return checkBy(drivers.SyntaxOf(d.kind).CheckQuery, sql)
}

func checkBy(check func(string) error, sql string) error {
	if check == nil {
		return nil
	}
	return check(sql)
}

var (
	postgresURL = regexp.MustCompile(`(?s)^jdbc:postgresql://` + hostPattern + `/([^?/]+)(?:\?(.*))?$`)
	// postgresOptions are JDBC URL options that only tune the Java driver. They do not affect the rows, so the import ignores them.
	postgresOptions = strings.Fields(strings.ToLower(`
		ApplicationName connectTimeout socketTimeout loginTimeout cancelSignalTimeout tcpKeepAlive defaultRowFetchSize prepareThreshold
		preferQueryMode binaryTransfer reWriteBatchedInserts stringtype readOnly autosave loggerLevel assumeMinServerVersion
		useUnicode characterEncoding charSet allowEncodingChanges useSSL serverTimezone autoReconnect allowMultiQueries`))
	postgresModes = map[string]spec.TLSMode{
		"disable": spec.TLSDisabled, "allow": spec.TLSPreferred, "prefer": spec.TLSPreferred, "require": spec.TLSRequired,
		"verify-ca": spec.TLSVerifyCA, "verify-full": spec.TLSVerifyIdentity,
	}
)

func (r *sqlReader) readPostgresOptions(entry *readerConnection, options string) {
	connection := &entry.connection
	connection.Database = unescaped(connection.Database)
	ssl, unverified := false, false
	eachOption(entry.key, options, "&", postgresOptions, func(at *node, name, value string) bool {
		switch value = unescaped(value); name {
		case "user":
			connection.User = value
		case "password":
			connection.Password = value
		case "ssl":
			ssl = !strings.EqualFold(value, "false")
		case "sslfactory":
			unverified = strings.HasSuffix(value, "NonValidatingFactory")
			return unverified
		case "sslmode":
			if connection.TLS = postgresModes[strings.ToLower(value)]; connection.TLS == "" {
				at.refuse("Choose one of: %s.", "disable, allow, prefer, require, verify-ca, verify-full")
			}
		case "currentschema":
			r.stateSchema(entry, at, value)
		default:
			return false
		}
		return true
	})
	connection.TLS = cmp.Or(connection.TLS, tlsFor(ssl, unverified))
}

func tlsFor(encrypted, unverified bool) spec.TLSMode {
	switch {
	case encrypted && unverified:
		return spec.TLSRequired
	case encrypted:
		return spec.TLSVerifyIdentity
	}
	return ""
}

var (
	// sqlServerURL matches the JDBC URLs of both Microsoft's driver and the jTDS driver. It does not match host\instance, because
	// MaxSync does not look up ports with SQL Server Browser.
	sqlServerURL     = regexp.MustCompile(`(?is)^jdbc:(?:jtds:)?sqlserver://` + hostPattern + `(?:/([^;]+))?(?:;(.*))?$`)
	sqlServerOptions = strings.Fields(strings.ToLower(`
		applicationName loginTimeout socketTimeout queryTimeout lockTimeout selectMethod responseBuffering packetSize workstationID
		sendStringParametersAsUnicode sendTimeAsDatetime multiSubnetFailover sslProtocol useCursors characterEncoding useUnicode`))
)

func (r *sqlReader) readSQLServerOptions(entry *readerConnection, options string) {
	connection := &entry.connection
	encrypted, unverified := false, false
	eachOption(entry.key, options, ";", sqlServerOptions, func(at *node, name, value string) bool {
		if len(value) > 1 && value[0] == '{' && value[len(value)-1] == '}' {
			value = strings.ReplaceAll(value[1:len(value)-1], "}}", "}")
		}
		switch name {
		case "databasename", "database":
			connection.Database = value
		case "user", "username":
			connection.User = value
		case "password":
			connection.Password = value
		case "encrypt":
			encrypted = !strings.EqualFold(value, "false")
		case "trustservercertificate":
			unverified = strings.EqualFold(value, "true")
		case "integratedsecurity":
			return strings.EqualFold(value, "false")
		case "applicationintent":
			at.differs("It chooses or tests a server before the read. MaxSync reads the connection's server, however far it lags.")
		default:
			return false
		}
		return true
	})
	connection.TLS = tlsFor(encrypted, unverified)
}
