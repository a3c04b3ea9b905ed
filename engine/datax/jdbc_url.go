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
	jdbcURL = regexp.MustCompile(`(?s)^jdbc:(?:mysql|mariadb)://` + hostPattern + `(?:/([\pL\pN_$-]*))?(?:\?(.*))?$`)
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

// readJDBC fills in a connection from a MySQL jdbcUrl. No message quotes the URL, because it may contain a password.
func (c *converter) readJDBC(key *node, connection spec.Connection) spec.Connection {
	parts := jdbcURL.FindStringSubmatch(strings.TrimSpace(c.secret(key)))
	if parts == nil {
		c.refuse(key, "Write one server, as %s.", "jdbc:mysql://host:3306/database")
		return connection
	}
	connection.Host, connection.Database = strings.Trim(parts[1], "[]"), parts[3]
	connection.Port, _ = strconv.Atoi(parts[2])
	ssl := map[string]bool{}
	c.readOptions(key, parts[4], "&", driverOptions, func(at *node, name, value string) bool {
		return c.readOption(at, name, unescaped(value), &connection, ssl)
	})
	connection.TLS = cmp.Or(connection.TLS, tlsOf(ssl))
	return connection
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// readOptions adds a report entry for each option of a JDBC URL. Options listed in ignored have no effect. For the others it calls
// read with the name in lower case; read applies the option, and returns false if the option is unknown.
func (c *converter) readOptions(key *node, options, separator string, ignored []string, read func(at *node, name, value string) bool) {
	for option := range strings.SplitSeq(strings.ReplaceAll(options, "&amp;", "&"), separator) {
		name, value, _ := strings.Cut(strings.TrimSpace(option), "=")
		switch at := (&node{kind: scalar, path: key.path + "?" + name}); {
		case name == "":
		case slices.Contains(ignored, strings.ToLower(name)):
			c.ignore(at, "It only tunes Java's driver.")
		case !read(at, strings.ToLower(name), value):
			if strings.Contains(strings.ToLower(options), "password") { // the name may be the rest of a password with a separator in it
				at.path = key.path + "?…"
			}
			c.refuse(at, "MaxSync does not know this key, and so cannot tell whether it changes the rows. Correct it, or take it out.")
		case !at.reported:
			c.honour(at, "It goes into the connection, unless a saved one is used.")
		}
	}
}

// stateSchema records the default schema that the file sets, in which tables with no explicit schema are read.
func (c *converter) stateSchema(key *node, name string) {
	if !regexp.MustCompile("^" + c.dialect.identifier() + "$").MatchString(name) {
		c.refuse(key, "Give one schema.")
	}
	c.schema, c.schemaKey = c.dialect.unquoted(name), key
	c.honour(key, "A table that names no schema is read from %s.", c.schema)
}

// readOption applies one option of a MySQL JDBC URL to the connection. It returns false if the option is unknown.
func (c *converter) readOption(at *node, name, value string, connection *spec.Connection, ssl map[string]bool) bool {
	switch name {
	case "servertimezone", "connectiontimezone":
		c.stateZone(at, value)
	case "user":
		connection.User = value
	case "password":
		connection.Password = value
	case "usessl", "requiressl", "verifyservercertificate":
		ssl[name] = strings.EqualFold(value, "true")
	case "sslmode":
		if connection.TLS = sslModes[strings.ToLower(value)]; connection.TLS == "" {
			c.refuse(at, "Choose one of: %s.", "DISABLED, PREFERRED, REQUIRED, VERIFY_CA, VERIFY_IDENTITY")
		}
	case "zerodatetimebehavior", "tinyint1isbit", "yearisdatetype":
		c.ignore(at, "DataX overrides it. In both, zero dates become NULL, and TINYINT(1) and YEAR are numbers.")
	case "sessionvariables":
		c.refuse(at, "MaxSync sets up its own read-only sessions, and runs no other statement in them.")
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
