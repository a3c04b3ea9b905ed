package sqlserver

import (
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/fault"
)

// The server shows lineage only for a column that is handed on unchanged. For the rest, SQL is taken apart into words,
// with no grammar: a text may read every column that it has a word for.

type wordKind int

const (
	symbol wordKind = iota
	number
	literal
	// bare is a keyword or a name, and quoted is a name.
	bare
	quoted
)

type word struct {
	kind wordKind
	// text is without its quotes.
	text string
}

func (w word) isName() bool { return w.kind == bare || w.kind == quoted }

// is reports whether the word is one of some keywords or symbols.
func (w word) is(texts ...string) bool {
	return (w.kind == bare || w.kind == symbol) && slices.Contains(texts, strings.ToLower(w.text))
}

var (
	// A comment's end is left in doubt by a carriage return with no line feed, so that matches nothing.
	spacePattern = regexp.MustCompile(`^(?:[ \t\n]|\r\n|--[^\r\n]*)+`)
	wordPatterns = []struct {
		kind    wordKind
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

	// keywords are what an expression may hold besides columns and functions: operators, types and parts of dates.
	keywords = wordSet(`and or not in is null like escape between case when then else end as at time zone distinct from
		current_timestamp max bit tinyint smallint int bigint decimal numeric money smallmoney float real date datetime datetime2
		smalldatetime datetimeoffset char varchar nchar nvarchar binary varbinary uniqueidentifier
		year yy yyyy quarter qq q month mm m dayofyear dy y day dd d week wk ww weekday dw w hour hh minute mi n second ss s
		millisecond ms microsecond mcs nanosecond ns iso_week tzoffset tz`)
	// functions read nothing but their arguments and the clock.
	functions = wordSet(`cast convert try_cast try_convert coalesce isnull nullif iif choose greatest least isnumeric isdate isjson
		abs ceiling floor round sign power sqrt square exp log log10 pi sin cos tan asin acos atan atn2 degrees radians
		ascii unicode charindex patindex concat concat_ws format left right len datalength lower upper ltrim rtrim trim replace
		replicate reverse space str stuff substring translate quotename hashbytes checksum json_value json_query
		getdate getutcdate sysdatetime sysutcdatetime sysdatetimeoffset dateadd datediff datediff_big datename datepart datetrunc
		eomonth datefromparts datetimefromparts datetime2fromparts timefromparts switchoffset todatetimeoffset`)
	// queryWords may also come before a bracket in a SELECT.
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

// split refuses whatever the server might take apart in another way.
func split(sql string) (words []word, err error) {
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
		for _, form := range wordPatterns {
			if match := form.pattern.FindStringSubmatch(sql); match != nil {
				text := strings.ReplaceAll(match[1], form.quote+form.quote, form.quote)
				words, sql = append(words, word{form.kind, text}), sql[len(match[0]):]
				continue next
			}
		}
		if strings.ContainsRune(`'"[`, rune(sql[0])) {
			return nil, errUnclosed()
		}
		return nil, relational.NotAllowed(strings.TrimSpace(string([]rune(sql)[:1])))
	}
	return words, nil
}

func errUnclosed() error { return fault.New(fault.Invalid, "A quote or a comment is not closed.") }

// afterComment skips a comment, which may hold others.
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

func wordAt(words []word, at int) word {
	if at < 0 || at >= len(words) {
		return word{}
	}
	return words[at]
}

// unknownCall returns the first name before a bracket that is not known to be harmless, or "". That takes in a user's
// function, OPENROWSET and a table's hints.
func unknownCall(words []word, inQuery bool) string {
	for i, w := range words {
		name := strings.ToLower(w.text)
		isKnown := w.kind == bare && (keywords[name] || functions[name] || inQuery && queryWords[name]) && !wordAt(words, i-1).is(".")
		if w.isName() && wordAt(words, i+1).is("(") && !isKnown {
			return w.text + " (…)"
		}
	}
	return ""
}

// checked returns the words of a person's SQL, if that cannot leave its brackets or call what is unknown.
func checked(sql string, kind relational.FragmentKind) ([]word, error) {
	words, err := split(sql)
	if err != nil {
		return nil, err
	}
	depth, isQuery := 0, kind == relational.Query
	for i, w := range words {
		if w.is("(") {
			depth++
		} else if w.is(")") {
			depth--
		}
		switch {
		case depth < 0, w.is(";", "into"), !isQuery && w.is("where", "order"):
			return nil, relational.Misshapen(kind)
		case !isQuery && w.is("select"):
			return nil, fault.New(fault.Invalid, "This cannot hold a subquery. Use a query as the source, or a view.")
		case w.isName() && wordAt(words, i+1).is(".") && isSystemSchema(w.text):
			return nil, relational.NotAllowed(w.text)
		}
	}
	if depth != 0 || isQuery && !wordAt(words, 0).is("select", "(") {
		return nil, relational.Misshapen(kind)
	}
	if call := unknownCall(words, isQuery); call != "" {
		return nil, relational.NotAllowed(call)
	}
	return words, nil
}

func isSystemSchema(name string) bool {
	return strings.EqualFold(name, "sys") || strings.EqualFold(name, "information_schema")
}

// CheckFilter checks all that can be known of a row filter without its table. An empty filter is valid.
func CheckFilter(where string) error {
	_, err := checked(where, relational.Filter)
	return err
}

// CheckQuery checks all that can be known of a source's SELECT without its tables.
func CheckQuery(query string) error {
	_, err := checked(query, relational.Query)
	return err
}
