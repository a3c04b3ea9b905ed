package datax

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

var (
	fieldTypes  = map[string]string{"string": "STRING", "long": "BIGINT", "double": "DOUBLE", "boolean": "BOOLEAN", "date": "DATETIME"}
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	textEscaper = strings.NewReplacer(`\`, `\\`, `'`, `''`)
)

// textReader imports a txtfilereader.
type textReader struct {
	source      *spec.Source
	connections *connections
}

func (r textReader) read(reader *node) (columns []spec.Column) {
	r.readFormat(reader)
	r.readPaths(reader)
	key := reader.at("column")
	if key.isEmpty() || key.isStar() {
		key.becomes("source.columns")
		return nil
	}
	for i, item := range key.all() {
		columns = append(columns, r.readFileColumn(i, item))
	}
	key.remark(Honoured, "It becomes the job's %s.", i18n.Setting("source.columns"))
	return columns
}

func (r textReader) readFormat(reader *node) {
	format := &r.source.Format
	*format = spec.Format{
		Type: spec.CSV, Header: new(false), DecimalMark: ".", Charset: reader.at("encoding").text(),
		Separator:  cmp.Or(reader.at("fieldDelimiter").filled(), ","),
		NullMarker: reader.at("nullFormat").filled(),
	}
	if reader.at("skipHeader").boolean() {
		format.SkipLines = 1
	}
	for _, pair := range [][2]string{
		{"encoding", "charset"}, {"fieldDelimiter", "separator"}, {"nullFormat", "null_marker"}, {"skipHeader", "skip_lines"},
	} {
		reader.at(pair[0]).becomes(i18n.Setting("source.format." + pair[1]))
	}
	if key := reader.at("nullFormat"); key.kind <= null {
		format.NullMarker = `\N`
		key.differs("With none given, %s stands for NULL, as DataX's manual says. DataX itself would keep it as text.", format.NullMarker)
	}
	reader.at("compress").refuseUnless("MaxSync reads gzip, bzip2 and a zip of one file, which it knows by their first bytes.", "gzip", "bzip2", "zip")
	reader.at("fileFormat").refuseUnless("Only delimited text can be imported. Make a job for other formats in the console.", "csv", "text")
	reader.ignoreKeys("bufferSize maxRetryTime retryInterval", toolSetting)
	r.readQuoting(reader.at("csvReaderConfig"))
}

func (r textReader) readQuoting(config *node) {
	format := &r.source.Format
	format.Quote = config.at("textQualifier").raw()
	if key := config.at("useTextQualifier"); !key.isEmpty() && !key.boolean() {
		format.Quote = spec.NoQuote
	}
	format.KeepSpaces = !config.at("trimWhitespace").isEmpty() && !config.at("trimWhitespace").boolean()
	config.at("textQualifier").becomes("source.format.quote")
	config.at("useTextQualifier").becomes("source.format.quote")
	config.at("trimWhitespace").becomes("source.format.keep_spaces")
	readEmptyLines(config.at("skipEmptyRecords"))
	config.ignoreKeys("safetySwitch captureRawRecord", toolSetting)
}

func readEmptyLines(skip *node) {
	if skip.isEmpty() || skip.boolean() {
		skip.differs("MaxSync makes no row of a line that holds only separators and spaces. DataX makes a row of empty values.")
		return
	}
	skip.differs("MaxSync makes no row of a line that is empty, or holds only separators and spaces. With this setting DataX makes a row of each, or counts it as a bad one.")
}

func (r textReader) readFileColumn(at int, item *node) spec.Column {
	index, value, declared, layout := item.at("index"), item.at("value"), item.at("type"), item.at("format")
	index.reported, value.reported, declared.reported, layout.reported = true, true, true, true
	field := spec.FileField{Type: fieldTypes[strings.ToLower(cmp.Or(declared.text(), "string"))], DateFormat: layout.text()}
	if field.Type == "" {
		declared.refuse("Choose one of: %s.", "string, long, double, boolean, date")
	}
	position, hasIndex := index.number()
	switch {
	case hasIndex == (value.kind == scalar) || position < 0 || position >= spec.MaxColumns:
		item.refuse("Give a column either an index, which counts from 0, or a value.")
	case hasIndex:
		field.Name = spec.NumberedColumn(position)
		r.addField(item, field)
		return spec.Column{Name: field.Name}
	case field.DateFormat != "":
		layout.refuse("Write a constant time as yyyy-MM-dd HH:mm:ss, with no format.")
	}
	return compute(&r.source.Computed, at, r.constant(value, field.Type))
}

// constant converts a txtfilereader constant column to the SQL literal of a computed column. As in DataX, spaces are kept, and a
// value equal to nullFormat means NULL.
func (r textReader) constant(value *node, fieldType string) string {
	text := value.template()
	switch example := value.file.params.example(text); {
	case example == r.source.Format.NullMarker && text == value.literal:
		return "NULL"
	case fieldType != "STRING" && plainNumber.MatchString(example):
		return text
	}
	return "'" + textEscaper.Replace(strings.Replace(value.literal, strings.TrimSpace(value.literal), text, 1)) + "'"
}

func (r textReader) addField(item *node, field spec.FileField) {
	fields := &r.source.Format.Fields
	switch at := slices.IndexFunc(*fields, func(other spec.FileField) bool { return other.Name == field.Name }); {
	case at < 0:
		*fields = append(*fields, field)
	case (*fields)[at] != field:
		item.refuse("A column of a file can be read in one way only. Give both entries the same type and format.")
	}
}

// readPaths converts a txtfilereader's paths to a folder connection, and to file patterns relative to that folder.
func (r textReader) readPaths(reader *node) {
	key := reader.at("path").required()
	var paths []string
	for _, item := range key.all() {
		// Substitute the given parameters now, because the folder must be known. Only date parameters remain for each run to fill
		// in.
		whole := path.Clean(item.holding(item.filled()).template())
		if !path.IsAbs(whole) {
			key.refuse("Give the folder's whole path, such as /var/log/nginx.")
		} else if r.connections.isFolder(whole) {
			whole = path.Join(whole, "*")
		}
		paths = append(paths, whole)
	}
	folder := commonFolder(paths)
	if folder == "/" {
		key.refuse("The paths must lie in one folder, other than the root. Give each folder a file of its own.")
	}
	connection := r.connections.link(key, spec.Connection{Type: spec.Folder, Path: folder}, readsNoOther)
	r.connections.useSource(reader, r.source, connection)
	source := r.source
	for _, whole := range paths {
		relative := strings.TrimPrefix(strings.TrimPrefix(whole, path.Clean(connection.Path)), "/")
		source.Shards = append(source.Shards, spec.TableName{Table: relative})
		if path.Ext(whole) == "" || strings.Contains(whole, "*") {
			key.remark(Differs, "Unlike DataX, MaxSync does not go down into the folders below a path.")
		}
	}
	if len(paths) == 1 {
		source.Table, source.Shards = source.Shards[0].Table, nil
	}
}

// OnDisk reports whether a path is a directory on this machine. It is the usual value of Options.IsFolder.
func OnDisk(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// commonFolder returns the deepest folder that holds every path, whatever its wildcards and dates stand for.
func commonFolder(paths []string) (folder string) {
	for _, whole := range paths {
		if varying := strings.IndexAny(whole, "*?[$"); varying >= 0 {
			whole = whole[:varying] + "x"
		}
		for folder = cmp.Or(folder, path.Dir(whole)); !spec.IsInside(path.Dir(whole), folder) && folder != path.Dir(folder); {
			folder = path.Dir(folder)
		}
	}
	return folder
}
