package plan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

var (
	// queryToken splits SQL into strings, quoted names, comments, words and spaces. An unclosed quote or comment yields just its
	// opening mark.
	queryToken = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|--[^\r\n]*|/\*.*?\*/|/\*|\w+|\s+|.`)
	plainHint  = regexp.MustCompile(`^/\*\+[\w\s,().]*\*/$`)
	notNewline = regexp.MustCompile(`[^\n]`)
)

var editionSetting = regexp.MustCompile(`(?i)^\s*set\s+(odps\.sql\.(?:type\.system\.odps2|decimal\.odps2|hive\.compatible))\s*=\s*(true|false)\s*;`)

// EditionSettings extracts the leading SET statements that choose a query's data type edition. In rest they are replaced by spaces,
// so that error positions stay the same.
func EditionSettings(sql string) (hints map[string]string, rest string) {
	hints = map[string]string{}
	for match := editionSetting.FindStringSubmatch(sql); match != nil; match = editionSetting.FindStringSubmatch(sql) {
		hints[strings.ToLower(match[1])] = strings.ToLower(match[2])
		sql = notNewline.ReplaceAllString(match[0], " ") + sql[len(match[0]):]
	}
	return hints, sql
}

// ReadOnlyQuery checks that a user's SQL is exactly one SELECT, and returns the text to send. Comments are replaced by spaces, so
// that MaxCompute sees only the tokens that were checked, on their original lines.
func ReadOnlyQuery(sql string) (string, error) {
	var text strings.Builder
	var words []string
	previous := ""
	for _, token := range queryToken.FindAllString(sql, -1) {
		switch {
		case token == "'" || token == `"` || token == "`" || token == "/*":
			return "", fault.New(fault.Invalid, "A quote or a comment is not closed.")
		case isString(token) && strings.EqualFold(previous, "r"):
			return "", fault.New(fault.Invalid, "Write text in plain quotes, not as a raw string.")
		case plainHint.MatchString(token) || strings.TrimSpace(token) == "":
		case strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*"):
			token = notNewline.ReplaceAllString(token, " ")
		default:
			words = append(words, strings.ToUpper(token))
		}
		if previous = token; token != ";" {
			text.WriteString(token)
		}
	}
	for len(words) > 0 && words[len(words)-1] == ";" {
		words = words[:len(words)-1]
	}
	return strings.TrimRight(text.String(), " \t\r\n") + ";", checkReadOnly(words)
}

func isString(token string) bool { return token[0] == '\'' || token[0] == '"' }

func checkReadOnly(words []string) error {
	if slices.Contains(words, ";") {
		return fault.New(fault.Invalid, "Give one statement only, with no SET before it.")
	}
	reads := leadsToSelect(words)
	for i, word := range words {
		// SELECT TRANSFORM ... USING 'command' runs a program.
		runsProgram := word == "USING" && i+1 < len(words) && isString(words[i+1])
		reads = reads && word != "INSERT" && word != "INTO" && !runsProgram
	}
	if !reads {
		return fault.New(fault.Invalid, "Only a SELECT that changes nothing can run here.").WithFix("To change tables, make a SQL job.")
	}
	return nil
}

// leadsToSelect reports whether a statement's main keyword is SELECT, skipping opening brackets and WITH clauses.
func leadsToSelect(words []string) bool {
	for len(words) > 0 {
		switch words[0] {
		case "(":
			words = words[1:]
		case "WITH", ",":
			words = afterDefinition(words)
		default:
			return words[0] == "SELECT"
		}
	}
	return false
}

// afterDefinition returns the words that follow one "name AS (...)" definition of a WITH clause.
func afterDefinition(words []string) []string {
	depth, defining := 0, false
	for i, word := range words {
		switch word {
		case "AS":
			defining = true
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 && defining {
				return words[i+1:]
			}
		}
	}
	return nil
}

// SelectColumns returns the query for columns of a table or of some partitions, each of which may give only its first levels.
func SelectColumns(table string, columns []string, partitions []spec.Partition) string {
	start := "SELECT " + JoinEach(columns, ", ", Name) + " "
	if len(partitions) == 0 || slices.ContainsFunc(partitions, func(p spec.Partition) bool { return len(p) != 1 }) {
		return start + from(table, partitions) + ";"
	}
	values := JoinEach(partitions, ", ", func(p spec.Partition) string { return Literal(p[0].Value) })
	return start + from(table, nil) + " WHERE " + Name(partitions[0][0].Column) + " IN (" + values + ");"
}

// SelectFirst returns the query for columns of some rows of a table or one partition.
func SelectFirst(table string, columns []string, partition spec.Partition, rows int) string {
	return strings.TrimSuffix(SelectRows(table, columns, partition), ";") + " LIMIT " + strconv.Itoa(rows) + ";"
}

// SelectSample returns the query for the first rows of a table or one partition.
func SelectSample(table string, partition spec.Partition) string {
	return "SELECT *\n" + from(table, []spec.Partition{partition}) + "\nLIMIT 100;"
}

// Definition returns the statement that would make a table or view again.
func Definition(table TargetTable) string {
	if table.ViewText == "" {
		return CreateTable(table)
	}
	return "CREATE VIEW IF NOT EXISTS " + Name(table.Name) + " AS\n" + strings.TrimRight(table.ViewText, "; \n") + ";"
}
