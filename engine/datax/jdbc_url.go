package datax

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

var (
	mysqlURL = regexp.MustCompile(`(?s)^jdbc:(?:mysql|mariadb)://` + hostPattern + `(?:/([\pL\pN_$-]*))?(?:\?(.*))?$`)
	// driverOptions are MySQL JDBC URL options that only tune the Java driver. They do not affect the rows, so the import ignores
	// them.
	driverOptions = strings.Fields(strings.ToLower(`
		useUnicode characterEncoding characterSetResults autoReconnect autoReconnectForPools failOverReadOnly maxReconnects
		connectTimeout socketTimeout tcpKeepAlive netTimeoutForStreamingResults interactiveClient allowPublicKeyRetrieval
		allowMultiQueries rewriteBatchedStatements useCursorFetch defaultFetchSize useServerPrepStmts cachePrepStmts
		prepStmtCacheSize prepStmtCacheSqlLimit useCompression maxAllowedPacket useLegacyDatetimeCode useTimezone
		useJDBCCompliantTimezoneShift useOldAliasMetadataBehavior nullCatalogMeansCurrent useInformationSchema
		allowLoadLocalInfile autoDeserialize allowLocalInfile allowUrlInLocalInfile enabledTLSProtocols tlsVersions`))
	sslModes = map[string]spec.TLSMode{
		"disabled": spec.TLSDisabled, "preferred": spec.TLSPreferred, "required": spec.TLSRequired,
		"verify_ca": spec.TLSVerifyCA, "verify_identity": spec.TLSVerifyIdentity,
	}
)

// readURL fills in an entry's connection from its jdbcUrl. No message quotes the URL, because it may contain a password.
func (r *sqlReader) readURL(entry *readerConnection) {
	parts := r.dialect.url.FindStringSubmatch(strings.TrimSpace(entry.key.secret()))
	if parts == nil {
		entry.key.refuse("Write one server, as %s.", r.dialect.sampleURL)
		return
	}
	entry.connection.Host, entry.connection.Database = strings.Trim(parts[1], "[]"), parts[3]
	entry.connection.Port, _ = strconv.Atoi(parts[2])
	r.dialect.readOptions(r, entry, parts[4])
}

func (r *sqlReader) readMySQLOptions(entry *readerConnection, options string) {
	ssl := map[string]bool{}
	eachOption(entry.key, options, "&", driverOptions, func(at *node, name, value string) bool {
		return r.readMySQLOption(at, name, unescaped(value), &entry.connection, ssl)
	})
	entry.connection.TLS = cmp.Or(entry.connection.TLS, tlsOf(ssl))
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// eachOption adds a report entry for each option of a JDBC URL. Options listed in ignored have no effect. For the others it calls
// read with the name in lower case; read applies the option, and returns false if the option is unknown.
func eachOption(key *node, options, separator string, ignored []string, read func(at *node, name, value string) bool) {
	for option := range strings.SplitSeq(strings.ReplaceAll(options, "&amp;", "&"), separator) {
		name, value, _ := strings.Cut(strings.TrimSpace(option), "=")
		switch at := (&node{file: key.file, kind: scalar, path: key.path + "?" + name}); {
		case name == "":
		case slices.Contains(ignored, strings.ToLower(name)):
			at.ignore("It only tunes Java's driver.")
		case !read(at, strings.ToLower(name), value):
			if strings.Contains(strings.ToLower(options), "password") { // the name may be the rest of a password with a separator in it
				at.path = key.path + "?…"
			}
			at.refuse("MaxSync does not know this key, and so cannot tell whether it changes the rows. Correct it, or take it out.")
		case !at.reported:
			at.honour("It goes into the connection, unless a saved one is used.")
		}
	}
}

// stateSchema records the default schema of an entry, in which tables with no explicit schema are read.
func (r *sqlReader) stateSchema(entry *readerConnection, key *node, name string) {
	if !regexp.MustCompile("^" + r.dialect.identifier() + "$").MatchString(name) {
		key.refuse("Give one schema.")
	}
	entry.schema, r.schemaKey = r.dialect.unquoted(name), key
	key.honour("A table that names no schema is read from %s.", entry.schema)
}

// readMySQLOption applies one option of a MySQL JDBC URL to the connection. It returns false if the option is unknown.
func (r *sqlReader) readMySQLOption(at *node, name, value string, connection *spec.Connection, ssl map[string]bool) bool {
	switch name {
	case "servertimezone", "connectiontimezone":
		r.connections.zone.state(at, value)
	case "user":
		connection.User = value
	case "password":
		connection.Password = value
	case "usessl", "requiressl", "verifyservercertificate":
		ssl[name] = strings.EqualFold(value, "true")
	case "sslmode":
		if connection.TLS = sslModes[strings.ToLower(value)]; connection.TLS == "" {
			at.refuse("Choose one of: %s.", "DISABLED, PREFERRED, REQUIRED, VERIFY_CA, VERIFY_IDENTITY")
		}
	case "zerodatetimebehavior", "tinyint1isbit", "yearisdatetype":
		at.ignore("DataX overrides it. In both, zero dates become NULL, and TINYINT(1) and YEAR are numbers.")
	case "sessionvariables":
		at.refuse("MaxSync sets up its own read-only sessions, and runs no other statement in them.")
	default:
		return false
	}
	return true
}

func tlsOf(ssl map[string]bool) spec.TLSMode {
	switch use, stated := ssl["usessl"]; {
	case stated && !use:
		return spec.TLSDisabled
	case ssl["verifyservercertificate"]:
		return spec.TLSVerifyCA
	case use || ssl["requiressl"]:
		return spec.TLSRequired
	}
	return ""
}
