package postgres

import (
	"regexp"
)

// firstUserOID is the lowest OID of an object that is not built into PostgreSQL.
const firstUserOID = 16384

var (
	// settingReaders are the built-in functions that depend on the clock, the zone or the locale, and on nothing else. Other
	// stable functions can read any table, as table_to_xml does.
	settingReaders = regexp.MustCompile(`^(now|(statement|transaction)_timestamp|age|extract|overlaps|timezone|generate_series|` +
		`(date|time|timetz|timestamp|timestamptz|interval)(_\w+)?|make_timestamptz|in_range|to_(char|date|number|timestamp|tsvector)|` +
		`(plain|phrase|websearch_)?to_tsquery|ts_match_t[tq]|concat(_ws)?|format|length|convert(_from|_to)?|textanycat|anytextcat|` +
		`quote_(literal|nullable)|array_to_string|money|numeric|enum_\w+|to_jsonb?|(row|array)_to_json|jsonb?_\w+)$`)
	// keyReaders matches the functions that return the value at a path in their first argument.
	keyReaders = regexp.MustCompile(`^(jsonb?_(object_field|array_element|extract_path)(_text)?|fetchval)$`)
	// shapeReaders matches the functions that reveal no value stored under a key of their JSON argument.
	shapeReaders = regexp.MustCompile(`^(jsonb?_(typeof|array_length)|jsonb_exists(_any|_all)?|count|bool|int[248]|float[48]|numeric)$`)
	// equalityTests matches = and <> of text, which reveal nothing to someone who does not know the whole value.
	equalityTests = regexp.MustCompile(`^(text|bpchar|citext_)(eq|ne)$`)
)

// function is a row of pg_proc.
type function struct {
	id                         int
	name, volatility, language string
	aggregate                  bool
}

// isPure reports whether a function is known to read only its arguments, and to change nothing. A function that is not built in
// must be immutable and written in C, which only a superuser can add. Any user could declare an SQL function immutable.
func (f function) isPure() bool {
	if f.id < firstUserOID {
		return f.volatility == "i" || (f.volatility == "s" && settingReaders.MatchString(f.name))
	}
	return f.volatility == "i" && !f.aggregate && (f.language == "c" || f.language == "internal")
}
