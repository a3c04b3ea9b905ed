package translate

import (
	"cmp"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

const (
	newTypes   = "odps.sql.type.system.odps2"
	newDecimal = "odps.sql.decimal.odps2"
	jsonType   = "odps.sql.type.json.enable"
)

// Hints are the settings in force for a SQL job: the project's settings, overridden by the job's own.
type Hints map[string]string

// On reports whether a setting is true.
func (h Hints) On(key string) bool { return strings.EqualFold(h[key], "true") }

// Off reports whether a setting is false, as opposed to absent.
func (h Hints) Off(key string) bool { return strings.EqualFold(h[key], "false") }

// Zone names the job's time zone.
func (h Hints) Zone() string { return cmp.Or(h["odps.sql.timezone"], "Asia/Shanghai") }

// resolve checks that a declared type exists in the job's type edition, and gives a DECIMAL with no precision its default size.
func (h Hints) resolve(t value.Type) value.Type {
	switch t.Kind {
	case value.BigInt, value.Double, value.String, value.DateTime, value.Boolean, value.Complex:
	case value.Decimal:
		return h.resolveDecimal(t)
	case value.JSON:
		h.require(jsonType, t)
	default:
		h.require(newTypes, t)
	}
	longVarchar, longChar := t.Kind == value.Varchar && t.Size > 65535, t.Kind == value.Char && t.Size > 255
	if longVarchar || longChar {
		fail("the length of %s is out of range", t)
	}
	return t
}

func (h Hints) resolveDecimal(t value.Type) value.Type {
	switch {
	case t.Size == 0 && h.On(newDecimal):
		return value.DecimalOf(38, 18)
	case t.Size == 0:
		return value.OldDecimal
	case t.Size > 38 || t.Scale > min(18, t.Size):
		fail("invalid DECIMAL(%d,%d): the precision is at most 38, and the scale at most 18", t.Size, t.Scale)
	}
	h.require(newDecimal, t)
	return t
}

func (h Hints) require(key string, t value.Type) {
	if !h.On(key) {
		fail("%s type is not enabled in current mode, please set %s=true to use it", t, key)
	}
}
