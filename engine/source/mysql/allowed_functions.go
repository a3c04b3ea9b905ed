package mysql

import (
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
)

// filterFunctions are the built-in functions that a filter may call. They have no side effects, and depend only on their
// arguments and the current time. The names are as the parser spells them.
var filterFunctions = wordSet(`
	coalesce greatest if ifnull interval isnull least nullif strcmp convert

	abs ceil ceiling conv crc32 exp floor ln log log10 log2 mod pow power round sign sqrt truncate bit_count
	acos asin atan atan2 cos cot degrees pi radians sin tan

	ascii bin bit_length char_length character_length concat concat_ws elt field find_in_set format from_base64 hex instr
	lcase left length locate lower lpad ltrim md5 mid oct octet_length ord position quote regexp_instr regexp_like
	regexp_replace regexp_substr replace reverse right rpad rtrim sha sha1 sha2 soundex substr substring substring_index
	to_base64 trim ucase unhex upper

	adddate addtime convert_tz curdate current_date current_time current_timestamp curtime date date_add date_format
	date_sub datediff day dayname dayofmonth dayofweek dayofyear extract from_days from_unixtime get_format hour last_day
	localtime localtimestamp makedate maketime microsecond minute month monthname now period_add period_diff quarter
	sec_to_time second str_to_date subdate subtime sysdate time time_format time_to_sec timediff timestamp timestampadd
	timestampdiff to_days to_seconds unix_timestamp utc_date utc_time utc_timestamp week weekday weekofyear year yearweek
	dateliteral timeliteral timestampliteral

	json_array json_contains json_contains_path json_depth json_extract json_keys json_length json_memberof json_object
	json_overlaps json_quote json_search json_type json_unquote json_valid

	bin_to_uuid inet6_aton inet6_ntoa inet_aton inet_ntoa is_ipv4 is_ipv6 is_uuid uuid_to_bin
	st_astext st_contains st_distance st_distance_sphere st_geomfromtext st_within st_x st_y point
`)

// viewFunctions are further built-in functions that a query may call, and through which a view's columns can be traced.
var viewFunctions = wordSet(`
	rand uuid uuid_short repeat space char_func insert_func make_set export_set aes_encrypt aes_decrypt compress uncompress
	database user current_user version json_insert json_remove json_replace json_set json_merge_patch json_merge_preserve
	json_pretty json_query json_value st_asgeojson st_asbinary
`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// functionName drops the prefix by which the parser marks a literal such as DATE '2024-03-10'.
func functionName(call *ast.FuncCallExpr) string {
	return strings.TrimPrefix(call.FnName.L, strings.TrimSuffix(ast.DateLiteral, "dateliteral"))
}

// calledName writes a function's name for a message.
func calledName(call *ast.FuncCallExpr) string {
	return strings.TrimPrefix(call.Schema.O+"."+call.FnName.O+"()", ".")
}
