// Package udf adds to DuckDB the MaxCompute functions for which DuckDB has no exact equivalent.
package udf

import (
	"database/sql"
	"database/sql/driver"
	"fmt"

	"github.com/duckdb/duckdb-go/v2"
)

// arguments are the values of one function call. The translator has already checked their types, and no value is NULL.
type arguments []driver.Value

func (a arguments) text(i int) string { return a[i].(string) }

func (a arguments) integer(i int) int64 {
	if small, ok := a[i].(int32); ok {
		return int64(small)
	}
	return a[i].(int64)
}

type function struct {
	result duckdb.Type
	run    func(arguments) (any, error)
}

var functions = map[string]function{
	"mc_bigint":         {duckdb.TYPE_BIGINT, bigint},
	"mc_parse_integer":  {duckdb.TYPE_BIGINT, parseInteger},
	"mc_format_float":   {duckdb.TYPE_VARCHAR, formatFloat},
	"mc_pack_decimal":   {duckdb.TYPE_VARCHAR, packDecimal},
	"mc_unpack_decimal": {duckdb.TYPE_VARCHAR, unpackDecimal},
	"mc_unbias_sum":     {duckdb.TYPE_VARCHAR, unbiasSum},
	"mc_decimal_math":   {duckdb.TYPE_VARCHAR, decimalMath},
	"mc_conv":           {duckdb.TYPE_VARCHAR, conv},
	"mc_crc32":          {duckdb.TYPE_BIGINT, checksum},
	"mc_substr":         {duckdb.TYPE_VARCHAR, substr},
	"mc_repeat":         {duckdb.TYPE_VARCHAR, repeat},
	"mc_pad":            {duckdb.TYPE_VARCHAR, pad},
	"mc_chr":            {duckdb.TYPE_VARCHAR, character},
	"mc_regexp_extract": {duckdb.TYPE_VARCHAR, regexpExtract},
	"mc_json":           {duckdb.TYPE_VARCHAR, checkJSON},
	"mc_json_path":      {duckdb.TYPE_VARCHAR, jsonPath},
	"mc_parse_time":     {duckdb.TYPE_HUGEINT, parseTime},
	"mc_convert_time":   {duckdb.TYPE_HUGEINT, convertTime},
	"mc_format_time":    {duckdb.TYPE_VARCHAR, formatTime},
	"mc_from_unix_time": {duckdb.TYPE_HUGEINT, fromUnixTime},
	"mc_unix_time":      {duckdb.TYPE_BIGINT, unixTime},
	"mc_to_char":        {duckdb.TYPE_VARCHAR, toChar},
	"mc_to_date":        {duckdb.TYPE_HUGEINT, toDate},
	"mc_date_add":       {duckdb.TYPE_HUGEINT, dateAdd},
	"mc_date_trunc":     {duckdb.TYPE_HUGEINT, dateTrunc},
	"mc_date_diff":      {duckdb.TYPE_BIGINT, dateDiff},
	"mc_date_part":      {duckdb.TYPE_BIGINT, datePart},
}

// Register adds the functions to the database behind conn.
func Register(conn *sql.Conn) error {
	for name, f := range functions {
		if err := duckdb.RegisterScalarUDF(conn, name, f); err != nil {
			return fmt.Errorf("register %s: %w", name, err)
		}
	}
	return nil
}

func (f function) Config() duckdb.ScalarFuncConfig {
	// NewTypeInfo fails only for a nested type, and no function here returns a nested type.
	result, _ := duckdb.NewTypeInfo(f.result)
	anything, _ := duckdb.NewTypeInfo(duckdb.TYPE_ANY)
	return duckdb.ScalarFuncConfig{ResultTypeInfo: result, VariadicTypeInfo: anything}
}

func (f function) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{RowExecutor: func(values []driver.Value) (result any, err error) {
		// A panic must not unwind through DuckDB's C frames.
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%v", cause)
			}
		}()
		result, err = f.run(values)
		if text, ok := result.(string); ok {
			// Return bytes, because the driver may cut a string at its first NUL.
			return []byte(text), err
		}
		return result, err
	}}
}
