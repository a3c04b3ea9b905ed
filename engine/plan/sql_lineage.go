package plan

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
)

// ScriptTables lists the tables that a SQL script reads and writes. Names are in lower case, and keep any project or schema prefix.
type ScriptTables struct {
	Reads  []string
	Writes []string
}

// TablesOfJob returns a SQL job's inputs and outputs. It leaves out a table whose name changes with the date.
func TablesOfJob(job spec.Job) ScriptTables {
	at := func(when time.Time) ScriptTables {
		text, _ := params.Expand(job.SQL, job.Params, when) // SQL that cannot be filled in has no tables yet
		return TablesOf(text)
	}
	one, other := at(time.Date(2021, 11, 25, 21, 31, 41, 0, time.UTC)), at(time.Date(2034, 3, 16, 15, 57, 23, 0, time.UTC))
	common := func(a, b []string) []string {
		return slices.DeleteFunc(a, func(name string) bool { return !slices.Contains(b, name) })
	}
	return ScriptTables{Reads: common(one.Reads, other.Reads), Writes: common(one.Writes, other.Writes)}
}

// TablesOf finds the input and output tables of SQL by the keywords before them, so it also works on incomplete SQL. A table that
// the script fills before reading it is not an input, and a table that it finally drops is not an output.
func TablesOf(sql string) ScriptTables {
	scan := tableScan{words: sqlWords(sql), clauses: []string{""}}
	for scan.at < len(scan.words) {
		scan.step()
	}
	slices.Sort(scan.Reads)
	slices.Sort(scan.Writes)
	return ScriptTables{Reads: slices.Compact(scan.Reads), Writes: slices.Compact(scan.Writes)}
}

// beforeStar are the tokens after which * stands for columns, and is not a multiplication.
var beforeStar = strings.Fields("select distinct all , . (")

// MayReadColumn reports whether SQL names a column, or selects columns without naming them: by * or by a pattern in backquotes.
func MayReadColumn(sql, column string) bool {
	words := append([]string{"", ""}, sqlWords(sql)...)
	for i, word := range words {
		isPattern := strings.HasPrefix(word, "`") && strings.ContainsAny(word, `.*+?|[(\`)
		isStar := word == "*" && slices.Contains(beforeStar, words[i-1]) && words[i-2]+words[i-1] != "count("
		if isPattern || isStar || strings.EqualFold(strings.Trim(word, "`"), column) {
			return true
		}
	}
	return false
}

// sqlWords splits SQL into lower-case tokens, without spaces and comments.
func sqlWords(sql string) (words []string) {
	for _, token := range queryToken.FindAllString(sql, -1) {
		if strings.TrimSpace(token) != "" && !strings.HasPrefix(token, "--") && !strings.HasPrefix(token, "/*") {
			words = append(words, strings.ToLower(token))
		}
	}
	return words
}

type tableScan struct {
	ScriptTables
	words []string
	at    int
	// clauses is a stack with the current clause keyword, such as "from", for the statement and for each open bracket.
	clauses []string
	common  []commonTable
	// writing holds the current statement's output tables, which move to Writes only when it ends: a statement that reads the table
	// it overwrites still depends on that table.
	writing []string
}

// commonTable is a name from a WITH clause. It hides a table of that name from the end of its definition until its brackets close.
type commonTable struct {
	name      string
	depth     int
	isDefined bool
}

var (
	tableWord   = regexp.MustCompile("^(?:[a-z_]\\w*|`\\w+`)$")
	clauseWords = strings.Fields("select where group having order limit union intersect except minus lateral window qualify " +
		"distribute sort cluster set values when")
)

func (s *tableScan) peek(ahead int) string {
	if i := s.at + ahead; i >= 0 && i < len(s.words) {
		return s.words[i]
	}
	return ""
}

func (s *tableScan) skip(words ...string) {
	for slices.Contains(words, s.peek(0)) {
		s.at++
	}
}

func (s *tableScan) step() {
	word, before, clause := s.peek(0), s.peek(-1), &s.clauses[len(s.clauses)-1]
	switch s.at++; {
	case before == ".":
	case word == ";":
		s.Writes, s.writing, s.common, s.clauses = append(s.Writes, s.writing...), nil, nil, []string{""}
	case word == "(":
		// Only a query can have a FROM that names a table, which EXTRACT(year FROM day) does not.
		s.clauses = append(s.clauses, "expression")
		if opensJoin := slices.Contains([]string{"from", "join"}, before); opensJoin || s.peek(0) == "from" {
			s.clauses[len(s.clauses)-1] = "from"
			s.read()
		}
	case word == ")" && len(s.clauses) > 1:
		s.closeBracket()
	case slices.Contains(clauseWords, word):
		*clause = word
	case word == "with", word == "," && *clause == "with":
		*clause, s.common = "with", append(s.common, commonTable{name: strings.Trim(s.peek(0), "`"), depth: len(s.clauses)})
	case word == "from" && before == "delete", word == "update" && (before == "" || before == ";"):
		s.write()
	case word == "from" && *clause != "expression" && before != "distinct", word == "join", word == "," && *clause == "from",
		word == "using" && *clause == "merge":
		*clause = "from"
		s.read()
	case (word == "into" || word == "overwrite") && (before == "insert" || before == "merge"):
		*clause = before
		s.write()
	case word == "create" || word == "truncate":
		s.skip("or", "replace", "external", "materialized")
		if s.peek(0) == "table" || s.peek(0) == "view" {
			s.write()
		}
	case word == "drop" && (s.peek(0) == "table" || s.peek(0) == "view"):
		s.skip("table", "view", "if", "exists")
		name := s.name()
		s.Writes = slices.DeleteFunc(s.Writes, func(other string) bool { return other == name })
	}
	if s.at >= len(s.words) {
		s.Writes = append(s.Writes, s.writing...)
	}
}

func (s *tableScan) closeBracket() {
	s.clauses = s.clauses[:len(s.clauses)-1]
	s.common = slices.DeleteFunc(s.common, func(c commonTable) bool { return c.depth > len(s.clauses) })
	endsColumnList := s.peek(0) == "as"
	if last := len(s.common) - 1; last >= 0 && s.common[last].depth == len(s.clauses) && !endsColumnList {
		s.common[last].isDefined = true
	}
}

// name consumes and returns the table name that comes next, or returns "".
func (s *tableScan) name() string {
	var parts []string
	for word := s.peek(0); tableWord.MatchString(word) && !slices.Contains(clauseWords, word); word = s.peek(0) {
		parts = append(parts, strings.Trim(word, "`"))
		if s.at++; s.peek(0) != "." {
			break
		}
		s.at++
	}
	return strings.Join(parts, ".")
}

func (s *tableScan) read() {
	if s.peek(0) == "with" || s.peek(0) == "from" {
		return
	}
	name := s.name()
	isFunction := s.peek(0) == "("
	isCommon := slices.ContainsFunc(s.common, func(c commonTable) bool { return c.isDefined && c.name == name })
	if name != "" && !isFunction && !isCommon && !slices.Contains(s.Writes, name) {
		s.Reads = append(s.Reads, name)
	}
}

func (s *tableScan) write() {
	s.skip("table", "view", "if", "not", "exists")
	if name := s.name(); name != "" {
		s.writing = append(s.writing, name)
	}
}

// Explainable reports whether a statement is a single query or DML statement, which EXPLAIN can compile without running it.
func (s ScriptStatement) Explainable() bool {
	words := sqlWords(s.SQL)
	// A raw string such as R"(...)" is not tokenized correctly here, so a second statement could hide behind it and would then run.
	mayHideAnother := strings.Count(s.SQL, ";") > 1 && slices.Contains(words, "r")
	if len(words) == 0 || s.Hints[submitMode] == "script" || mayHideAnother {
		return false
	}
	return slices.Contains(strings.Fields("select with from ( insert update delete merge"), words[0])
}

// Redefines returns the table or view that a statement creates or alters, or "".
func (s ScriptStatement) Redefines() string {
	scan := tableScan{words: sqlWords(s.SQL)}
	if verb := scan.peek(0); verb != "create" && verb != "alter" {
		return ""
	}
	scan.skip("create", "alter", "or", "replace", "external", "materialized", "table", "view", "if", "not", "exists")
	return scan.name()
}
