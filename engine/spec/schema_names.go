package spec

import (
	"regexp"
	"slices"
	"strings"
)

// namePart matches a schema or table name: either in double quotes, or bare with no dot or quote in it.
const namePart = `("(?:[^"]|"")+"|[^."]+)`

var qualifiedName = regexp.MustCompile(`^(?:` + namePart + `\.)?` + namePart + `$`)

// SplitSchema splits a name such as sales.orders into its schema and table. The schema is "" for a bare name. A part that contains
// a dot or a double quote must be in double quotes. Text that does not parse is taken whole as the table's name.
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

// IsUsualSchema reports whether schema is the default schema of some driver, such as public or dbo. Tables in it are listed without
// the schema.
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
