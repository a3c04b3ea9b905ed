package spec

import (
	"regexp"
	"slices"
	"strings"
)

// namePart is a name in double quotes, or one that needs none.
const namePart = `("(?:[^"]|"")+"|[^."]+)`

var qualifiedName = regexp.MustCompile(`^(?:` + namePart + `\.)?` + namePart + `$`)

// SplitSchema takes apart a table's name on a server that has schemas: sales.orders, or orders in the default schema.
// A part that holds a dot or a double quote is written in double quotes. Text of any other form is all the table's name.
func SplitSchema(name string) (schema, table string) {
	if !strings.ContainsAny(name, `."`) {
		return "", name
	}
	parts := qualifiedName.FindStringSubmatch(name)
	if parts == nil {
		return "", name
	}
	return unquotePart(parts[1]), unquotePart(parts[2])
}

// IsUsualSchema reports whether a schema is the one that a server's users have by default. Its tables are listed without it.
func IsUsualSchema(schema string) bool {
	return schema != "" && slices.ContainsFunc(Drivers, func(d Driver) bool { return strings.EqualFold(d.DefaultSchema, schema) })
}

// JoinSchema is the inverse of SplitSchema.
func JoinSchema(schema, table string) string {
	if schema == "" {
		return quotePart(table)
	}
	return quotePart(schema) + "." + quotePart(table)
}

func quotePart(part string) string {
	if !strings.ContainsAny(part, `."`) {
		return part
	}
	return `"` + strings.ReplaceAll(part, `"`, `""`) + `"`
}

func unquotePart(part string) string {
	if !strings.HasPrefix(part, `"`) {
		return part
	}
	return strings.ReplaceAll(part[1:len(part)-1], `""`, `"`)
}
