package plan

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// ScriptStatement is one statement of a SQL job, with the settings that the SET statements before it made.
type ScriptStatement struct {
	SQL   string
	Hints map[string]string
}

const submitMode = "odps.sql.submit.mode"

var (
	// scriptToken matches quoted text and comments whole, so that a semicolon inside them is not seen.
	scriptToken = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|--[^\n]*|/\*.*?\*/|[^'"` + "`" + `;/-]+|.`)
	setting     = regexp.MustCompile(`(?is)^set\s+([\w.]+)\s*=\s*(.*)$`)
)

// SplitScript splits a SQL job into statements, which run one after another as they do in DataWorks. A script that uses @variables
// or sets script mode is not split, because a variable lives only within one MaxCompute instance.
func SplitScript(script string) []ScriptStatement {
	var statements []ScriptStatement
	var text, code strings.Builder
	hints, hasVariables := map[string]string{}, false
	for _, token := range append(scriptToken.FindAllString(script, -1), ";") {
		isComment := strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*")
		if token != ";" {
			if !strings.HasPrefix(token, "--") {
				text.WriteString(token)
			}
			if !isComment {
				code.WriteString(token)
			}
			continue
		}
		bare := strings.TrimSpace(code.String())
		if match := setting.FindStringSubmatch(bare); match != nil {
			hints = maps.Clone(hints)
			hints[match[1]] = match[2]
		} else if bare != "" {
			statements = append(statements, ScriptStatement{SQL: strings.TrimSpace(text.String()) + ";", Hints: hints})
			hasVariables = hasVariables || strings.HasPrefix(bare, "@")
		}
		text.Reset()
		code.Reset()
	}
	needsScriptMode := hasVariables || strings.EqualFold(hints[submitMode], "script")
	if len(statements) == 0 || !needsScriptMode {
		return statements
	}
	hints[submitMode] = "script"
	return []ScriptStatement{{SQL: JoinEach(statements, "\n", func(s ScriptStatement) string { return s.SQL }), Hints: hints}}
}

// GivesRows reports whether the statement is a SELECT, or a script that ends in one.
func (s ScriptStatement) GivesRows() bool {
	tokens := scriptToken.FindAllString(strings.TrimSuffix(s.SQL, ";"), -1)
	for at := slices.Index(tokens, ";"); at >= 0; at = slices.Index(tokens, ";") {
		tokens = tokens[at+1:]
	}
	_, err := ReadOnlyQuery(strings.Join(tokens, ""))
	return err == nil
}
