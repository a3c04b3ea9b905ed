package sqlserver

import (
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/fault"
)

// SQL Server shows lineage only for a column that a query returns unchanged. For other columns, this package splits the SQL into tokens,
// without parsing it, and assumes that the SQL reads every column whose name is among the tokens.

type tokenKind int

const (
	symbol tokenKind = iota
	number
	literal
	// bare is a keyword or a name without quotes. quoted is a name in [brackets] or "double quotes".
	bare
	quoted
)

type token struct {
	kind tokenKind
	// text is the token without its quotes.
	text string
}

func (w token) isName() bool { return w.kind == bare || w.kind == quoted }

// is reports whether the token is one of the given keywords or symbols.
func (w token) is(texts ...string) bool {
	return (w.kind == bare || w.kind == symbol) && slices.Contains(texts, strings.ToLower(w.text))
}

var (
	// spacePattern matches white space and -- comments. It does not match a carriage return without a line feed, because it is unclear
	// whether the server ends a comment there.
	spacePattern  = regexp.MustCompile(`^(?:[ \t\n]|\r\n|--[^\r\n]*)+`)
	tokenPatterns = []struct {
		kind    tokenKind
		pattern *regexp.Regexp
		quote   string
	}{
		{literal, regexp.MustCompile(`^[Nn]?'((?:[^']|'')*)'`), `'`},
		{quoted, regexp.MustCompile(`^\[((?:[^\]]|\]\])+)\]`), `]`},
		{quoted, regexp.MustCompile(`^"((?:[^"]|"")+)"`), `"`},
		{number, regexp.MustCompile(`^(0[xX][[:xdigit:]]*|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d*)?)`), ""},
		{bare, regexp.MustCompile(`^([\pL_][\pL\pN_@#$]*)`), ""},
		{symbol, regexp.MustCompile(`^([-+*/%&|^~=<>!(),.;])`), ""},
	}

	// keywords are the names that an expression may hold besides columns and functions: operators, types and parts of dates.
	keywords = wordSet(`and or not in is null like escape between case when then else end as at time zone distinct from
		current_timestamp max bit tinyint smallint int bigint decimal numeric money smallmoney float real date datetime datetime2
		smalldatetime datetimeoffset char varchar nchar nvarchar binary varbinary uniqueidentifier
		year yy yyyy quarter qq q month mm m dayofyear dy y day dd d week wk ww weekday dw w hour hh minute mi n second ss s
		millisecond ms microsecond mcs nanosecond ns iso_week tzoffset tz`)
	// functions are the allowed built-in functions. They read nothing except their arguments and the clock.
	functions = wordSet(`cast convert try_cast try_convert coalesce isnull nullif iif choose greatest least isnumeric isdate isjson
		abs ceiling floor round sign power sqrt square exp log log10 pi sin cos tan asin acos atan atn2 degrees radians
		ascii unicode charindex patindex concat concat_ws format left right len datalength lower upper ltrim rtrim trim replace
		replicate reverse space str stuff substring translate quotename hashbytes checksum json_value json_query
		getdate getutcdate sysdatetime sysutcdatetime sysdatetimeoffset dateadd datediff datediff_big datename datepart datetrunc
		eomonth datefromparts datetimefromparts datetime2fromparts timefromparts switchoffset todatetimeoffset`)
	// queryWords are the further keywords and functions that may come before a bracket in a SELECT.
	queryWords = wordSet(`select top join on where having by union all except intersect exists any some apply over values rollup
		cube sets group grouping count count_big sum avg min stdev stdevp var varp string_agg row_number rank dense_rank ntile
		lag lead first_value last_value`)
)

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for _, item := range strings.Fields(list) {
		set[item] = true
	}
	return set
}

// tokenize splits SQL into tokens. It refuses any text that the server might split differently.
func tokenize(sql string) (tokens []token, err error) {
next:
	for sql != "" {
		if space := spacePattern.FindString(sql); space != "" {
			sql = sql[len(space):]
			continue
		}
		if strings.HasPrefix(sql, "/*") {
			if sql, err = afterComment(sql); err != nil {
				return nil, err
			}
			continue
		}
		for _, form := range tokenPatterns {
			if match := form.pattern.FindStringSubmatch(sql); match != nil {
				text := strings.ReplaceAll(match[1], form.quote+form.quote, form.quote)
				tokens, sql = append(tokens, token{form.kind, text}), sql[len(match[0]):]
				continue next
			}
		}
		if strings.ContainsRune(`'"[`, rune(sql[0])) {
			return nil, errUnclosed()
		}
		return nil, relational.NotAllowed(strings.TrimSpace(string([]rune(sql)[:1])))
	}
	return tokens, nil
}

func errUnclosed() error { return fault.New(fault.Invalid, "A quote or a comment is not closed.") }

// afterComment returns the SQL that follows a /* */ comment. In T-SQL such comments can be nested.
func afterComment(sql string) (string, error) {
	for depth := 0; len(sql) >= 2; {
		switch sql[:2] {
		case "/*":
			depth, sql = depth+1, sql[2:]
		case "*/":
			if depth, sql = depth-1, sql[2:]; depth == 0 {
				return sql, nil
			}
		default:
			sql = sql[1:]
		}
	}
	return "", errUnclosed()
}

func tokenAt(tokens []token, at int) token {
	if at < 0 || at >= len(tokens) {
		return token{}
	}
	return tokens[at]
}

// unknownCall returns the first name that is followed by a bracket and is not on the allowed lists, or "". This catches user-defined
// functions, OPENROWSET and table hints.
func unknownCall(tokens []token, inQuery bool) string {
	for i, w := range tokens {
		name := strings.ToLower(w.text)
		isListed := keywords[name] || functions[name] || (inQuery && queryWords[name])
		isKnown := w.kind == bare && isListed && !tokenAt(tokens, i-1).is(".")
		if w.isName() && tokenAt(tokens, i+1).is("(") && !isKnown {
			return w.text + " (…)"
		}
	}
	return ""
}

// validated returns the tokens of a user's SQL. It refuses SQL that could escape from the brackets around it, or that calls an unknown
// function.
func validated(sql string, kind relational.FragmentKind) ([]token, error) {
	tokens, err := tokenize(sql)
	if err != nil {
		return nil, err
	}
	depth, isQuery := 0, kind == relational.Query
	for i, w := range tokens {
		if w.is("(") {
			depth++
		} else if w.is(")") {
			depth--
		}
		switch {
		case depth < 0, w.is(";", "into"), !isQuery && w.is("where", "order"):
			return nil, relational.WrongForm(kind)
		case !isQuery && w.is("select"):
			return nil, fault.New(fault.Invalid, "This cannot hold a subquery. Use a query as the source, or a view.")
		case w.isName() && tokenAt(tokens, i+1).is(".") && isSystemSchema(w.text):
			return nil, relational.NotAllowed(w.text)
		}
	}
	lacksSelect := isQuery && !tokenAt(tokens, 0).is("select", "(")
	if depth != 0 || lacksSelect {
		return nil, relational.WrongForm(kind)
	}
	if call := unknownCall(tokens, isQuery); call != "" {
		return nil, relational.NotAllowed(call)
	}
	return tokens, nil
}

func isSystemSchema(name string) bool {
	return strings.EqualFold(name, "sys") || strings.EqualFold(name, "information_schema")
}

// CheckFilter validates a row filter as far as that is possible without a connection. An empty filter is valid.
func CheckFilter(where string) error {
	_, err := validated(where, relational.Filter)
	return err
}

// CheckQuery validates a source's SELECT as far as that is possible without a connection.
func CheckQuery(query string) error {
	_, err := validated(query, relational.Query)
	return err
}
