package spec

import (
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// FormatType is the format of a source file, such as CSV or JSON Lines.
type FormatType string

// The file formats that a job can read.
const (
	CSV       FormatType = "csv"
	TSV       FormatType = "tsv"
	XLSX      FormatType = "xlsx"
	JSONLines FormatType = "jsonl"
	KeyValue  FormatType = "kv"      // ip:203.0.113.7|url:/a
	Pattern   FormatType = "pattern" // a regular expression with named groups
	Nginx     FormatType = "nginx"   // the combined log
)

// FormatTypes lists the formats.
var FormatTypes = []FormatType{CSV, TSV, XLSX, JSONLines, KeyValue, Pattern, Nginx}

// IsTable reports whether a format's rows are divided into cells, as a spreadsheet's are.
func (t FormatType) IsTable() bool { return t == CSV || t == TSV || t == XLSX }

// IsVariantOf reports whether two file formats are interchangeable: the same format, or both among CSV, TSV and xlsx.
func (t FormatType) IsVariantOf(other FormatType) bool {
	bothTables := t.IsTable() && other.IsTable()
	return t == other || bothTables
}

// EqualRows is a job's answer to what files cannot show: whether two equal rows are one row that came twice, or two rows.
type EqualRows string

// The answers about equal rows. A job with none asks.
const (
	AskEqualRows  EqualRows = "ask"
	AddEqualRows  EqualRows = "add"
	SkipEqualRows EqualRows = "skip"
)

// NoQuote, as Format.Quote, makes quotation marks ordinary text.
const NoQuote = "none"

// Format says how to parse source files. An empty field is detected from each file; if a file is ambiguous, the user is asked.
// Compression (gzip, bzip2, or a zip of one file) is detected from the first bytes.
type Format struct {
	Type FormatType `json:"type,omitempty" yaml:"type,omitempty"`
	// Growing says whether files in a folder keep gaining lines, like logs, or arrive complete. By default, mode append treats
	// every format except CSV, TSV and xlsx as growing.
	Growing *bool `json:"growing,omitempty" yaml:"growing,omitempty"`
	// Charset defaults to UTF-8.
	Charset string `json:"charset,omitempty" yaml:"charset,omitempty"`
	// Separator divides fields or pairs. Like the other separators, it may be written with \t, \n, \r and \u0001.
	Separator     string `json:"separator,omitempty" yaml:"separator,omitempty"`
	LineSeparator string `json:"line_separator,omitempty" yaml:"line_separator,omitempty"`
	// Quote is one character, or NoQuote. It defaults to the double quotation mark.
	Quote string `json:"quote,omitempty" yaml:"quote,omitempty"`
	// SkipLines is the number of lines to skip at the top of each file, before any header.
	SkipLines int `json:"skip_lines,omitempty" yaml:"skip_lines,omitempty"`
	// Header says whether the first row holds column names. Without a header, the columns are named c1, c2 and so on. If the job
	// lists no columns and the target exists, they take the target's column names in order instead.
	Header *bool `json:"header,omitempty" yaml:"header,omitempty"`
	// NullMarker is the text that stands for NULL. It defaults to the empty cell.
	NullMarker string `json:"null_marker,omitempty" yaml:"null_marker,omitempty"`
	// NullPlaceholders reads placeholders such as n/a, NaN and #DIV/0! as NULL, except in text columns.
	NullPlaceholders bool `json:"null_placeholders,omitempty" yaml:"null_placeholders,omitempty"`
	// KeepSpaces keeps the spaces around text that is not in quotes.
	KeepSpaces bool `json:"keep_spaces,omitempty" yaml:"keep_spaces,omitempty"`
	// DecimalMark is "." or ",".
	DecimalMark string `json:"decimal_mark,omitempty" yaml:"decimal_mark,omitempty"`
	// DateFormat is written as in Java: dd/MM/yyyy HH:mm:ss.
	DateFormat string `json:"date_format,omitempty" yaml:"date_format,omitempty"`
	// Timezone overrides the connection's time zone for these files.
	Timezone string `json:"timezone,omitempty" yaml:"timezone,omitempty"`
	Sheet    string `json:"sheet,omitempty" yaml:"sheet,omitempty"`
	// KeySeparator divides a key from its value.
	KeySeparator string      `json:"key_separator,omitempty" yaml:"key_separator,omitempty"`
	URLDecode    bool        `json:"url_decode,omitempty" yaml:"url_decode,omitempty"`
	Pattern      string      `json:"pattern,omitempty" yaml:"pattern,omitempty"`
	Fields       []FileField `json:"fields,omitempty" yaml:"fields,omitempty"`
}

// FileField says how to read one column of a file. Unlike Source.Columns, it does not leave the others out.
type FileField struct {
	Name string `json:"name" yaml:"name"`
	// Type is a MaxCompute type that overrides the inferred type. If the target exists and its column is not text, the target's
	// type wins.
	Type       string `json:"type,omitempty" yaml:"type,omitempty"`
	DateFormat string `json:"date_format,omitempty" yaml:"date_format,omitempty"`
}

// NumberedColumn returns the name of a column in a file with no header: c1 for index 0, c2 for index 1, and so on.
func NumberedColumn(index int) string { return fmt.Sprint("c", index+1) }

// IsZero reports whether nothing is set.
func (f Format) IsZero() bool { return reflect.ValueOf(f).IsZero() }

func (c Connection) validateFiles(problems *fault.Fields) {
	switch {
	case c.Driver().Uploads && c.Path != "":
		problems.Add("path", "Uploads are kept in MaxSync's data directory. Leave this out.")
	case c.Driver().Folder && checkRequired(problems, "path", c.Path) && !filepath.IsAbs(c.Path):
		problems.Add("path", "Give the folder's whole path, such as /var/log/nginx.")
	}
	checkRange(problems, "max_connections", c.MaxConnections, 1, MaxMaxConnections)
	checkPatterns(problems, "protect", c.Protect)
}

// Validate checks the format's options, without reading any file.
func (f Format) Validate() error {
	var problems fault.Fields
	if f.Type != "" {
		checkChoice(&problems, "type", f.Type, FormatTypes...)
	}
	if _, err := htmlindex.Get(f.Charset); f.Charset != "" && err != nil {
		problems.Add("charset", "Name a charset such as UTF-8, GB18030, Big5, UTF-16LE or windows-1252.")
	}
	if f.Timezone != "" {
		_, err := LoadZone(f.Timezone)
		problems.Include("timezone", err)
	}
	if f.DecimalMark != "" {
		checkChoice(&problems, "decimal_mark", f.DecimalMark, ".", ",")
	}
	if len(f.Quote) > 1 && f.Quote != NoQuote {
		problems.Add("quote", "Give one ASCII character, or none.")
	}
	if len(f.Separator+f.LineSeparator+f.KeySeparator) > 64 {
		problems.Add("separator", "This can be at most %d bytes long.", 64)
	}
	checkRange(&problems, "skip_lines", f.SkipLines, 0, 10_000)
	checkDateFormat(&problems, "date_format", f.DateFormat)
	f.validatePattern(&problems)
	f.validateFields(&problems)
	return problems.Err()
}

func (f Format) validatePattern(problems *fault.Fields) {
	const longest = 4096
	switch {
	case f.Pattern == "" && f.Type != Pattern:
		return
	case f.Type != "" && f.Type != Pattern:
		problems.Add("pattern", "The format %s does not use this. Leave it out.", f.Type)
		return
	case len(f.Pattern) > longest:
		problems.Add("pattern", "This can be at most %d bytes long.", longest)
		return
	}
	pattern, err := regexp.Compile(f.Pattern)
	if err != nil {
		problems.Add("pattern", "This is not a regular expression: %s", err)
	} else if strings.Join(pattern.SubexpNames(), "") == "" {
		problems.Add("pattern", "Give a regular expression with a named group for each column, such as (?P<level>[A-Z]+) (?P<message>.*).")
	}
}

func (f Format) validateFields(problems *fault.Fields) {
	if len(f.Fields) > MaxColumns {
		problems.Add("fields", "There can be at most %d of these.", MaxColumns)
		return
	}
	for i, field := range f.Fields {
		path := fmt.Sprintf("fields[%d]", i)
		checkRequired(problems, path+".name", field.Name)
		if slices.ContainsFunc(f.Fields[:i], func(other FileField) bool { return strings.EqualFold(other.Name, field.Name) }) {
			problems.Add(path+".name", "%s is listed twice.", field.Name)
		}
		if field.Type != "" && value.ParseType(field.Type).Kind == value.Other {
			problems.Add(path+".type", "%s is not a MaxCompute type that MaxSync can write.", field.Type)
		}
		checkDateFormat(problems, path+".date_format", field.DateFormat)
	}
}

func checkDateFormat(problems *fault.Fields, path, format string) {
	if _, ok := DateLayout(format); format != "" && !ok {
		problems.Add(path, "Write the format with yyyy, MM, dd, HH, mm, ss and SSS, such as dd/MM/yyyy HH:mm:ss.")
	}
}

var (
	dateToken  = regexp.MustCompile(`'[^'\d]*'|(?i:hh24|mi)|[yY]+|M+|m+|[dD]+|H+|h+|s+|S+|E+|X+|.`)
	dateTokens = map[string]string{
		"yyyy": "2006", "YYYY": "2006", "yy": "06", "YY": "06", "MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1",
		"dd": "02", "DD": "02", "d": "2", "D": "2", "HH": "15", "H": "15", "hh": "15", "h": "15", "hh24": "15", "HH24": "15",
		"mm": "04", "m": "4", "mi": "04", "MI": "04", "ss": "05", "SS": "05", "s": "5",
		"SSS": "000", "SSSSSS": "000000", "SSSSSSSSS": "000000000",
		"a": "PM", "EEE": "Mon", "EEEE": "Monday", "Z": "Z0700", "X": "Z07", "XX": "Z0700", "XXX": "Z07:00", "T": "T",
	}
)

// DateLayout converts a Java date format to a Go layout. People often write dd/mm/yyyy, so mm means the month unless it follows an
// hour.
func DateLayout(format string) (string, bool) {
	var layout string
	for _, token := range dateToken.FindAllString(format, -1) {
		part, known := dateTokens[token]
		afterHour := strings.Contains(layout, "15") || strings.Contains(layout, "3")
		switch lower := strings.ToLower(token); {
		case token[0] == '\'':
			part = strings.Trim(token, "'")
		case lower == "mm" || lower == "m":
			part = dateTokens[strings.ToUpper(token)]
			if afterHour && (token == lower || strings.HasSuffix(layout, ":")) {
				part = dateTokens[lower]
			}
		case (token == "hh" || token == "h") && strings.Contains(format, "a"):
			part = "3"
		case !known && strings.ContainsAny(lower[:1], "abcdefghijklmnopqrstuvwxyz0123456789"):
			return "", false
		case !known:
			part = token
		}
		layout += part
	}
	return layout, strings.Contains(layout, "06") && len(format) <= 64
}
