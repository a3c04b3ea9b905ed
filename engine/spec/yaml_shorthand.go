package spec

import (
	"bytes"
	"encoding/json"
)

// Names is a list that a file may also give as a single name.
type Names []string

// UnmarshalJSON accepts a list or one name.
func (n *Names) UnmarshalJSON(data []byte) error { return n.UnmarshalYAML(strictJSON(data)) }

// UnmarshalYAML accepts a list or one name.
func (n *Names) UnmarshalYAML(decode func(any) error) error {
	var name string
	if decode(&name) == nil && name != "" {
		*n = Names{name}
		return nil
	}
	return decode((*[]string)(n))
}

// UnmarshalJSON accepts an object or the column's name.
func (c *Column) UnmarshalJSON(data []byte) error { return c.UnmarshalYAML(strictJSON(data)) }

// UnmarshalYAML accepts a mapping or the column's name.
func (c *Column) UnmarshalYAML(decode func(any) error) error {
	type column Column
	return nameOr(decode, &c.Name, (*column)(c))
}

// MarshalYAML writes a column that is copied as it is by its name alone.
func (c Column) MarshalYAML() (any, error) {
	type column Column
	if c == (Column{Name: c.Name}) {
		return c.Name, nil
	}
	return column(c), nil
}

// UnmarshalJSON accepts an object or the column's name.
func (c *TimeColumn) UnmarshalJSON(data []byte) error { return c.UnmarshalYAML(strictJSON(data)) }

// UnmarshalYAML accepts a mapping or the column's name.
func (c *TimeColumn) UnmarshalYAML(decode func(any) error) error {
	type timeColumn TimeColumn
	return nameOr(decode, &c.Column, (*timeColumn)(c))
}

// UnmarshalJSON accepts an object or the table's name.
func (n *TableName) UnmarshalJSON(data []byte) error { return n.UnmarshalYAML(strictJSON(data)) }

// UnmarshalYAML accepts a mapping or the table's name.
func (n *TableName) UnmarshalYAML(decode func(any) error) error {
	type tableName TableName
	return nameOr(decode, &n.Table, (*tableName)(n))
}

func nameOr(decode func(any) error, name *string, whole any) error {
	if decode(name) == nil {
		return nil
	}
	return decode(whole)
}

func strictJSON(data []byte) func(any) error {
	return func(into any) error {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		return decoder.Decode(into)
	}
}
