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

func (c *converter) readFiles(reader *node) (columns []spec.Column) {
	c.readFormat(reader)
	c.readPaths(reader)
	key := reader.at("column")
	if key.isEmpty() || c.isStar(key) {
		c.becomes(key, "source.columns")
		return nil
	}
	for i, item := range key.all() {
		columns = append(columns, c.readFileColumn(i, item))
	}
	c.remark(key, Honoured, "It becomes the job's %s.", i18n.Setting("source.columns"))
	return columns
}

func (c *converter) readFormat(reader *node) {
	format := &c.job.Source.Format
	*format = spec.Format{
		Type: spec.CSV, Header: new(false), DecimalMark: ".", Charset: c.text(reader.at("encoding")),
		Separator:  cmp.Or(c.fill(reference, c.raw(reader.at("fieldDelimiter"))), ","),
		NullMarker: c.fill(reference, c.raw(reader.at("nullFormat"))),
	}
	if c.boolean(reader.at("skipHeader")) {
		format.SkipLines = 1
	}
	for _, pair := range [][2]string{
		{"encoding", "charset"}, {"fieldDelimiter", "separator"}, {"nullFormat", "null_marker"}, {"skipHeader", "skip_lines"},
	} {
		c.becomes(reader.at(pair[0]), i18n.Setting("source.format."+pair[1]))
	}
	if key := reader.at("nullFormat"); key.kind <= null {
		format.NullMarker = `\N`
		c.differs(key, "With none given, %s stands for NULL, as DataX's manual says. DataX itself would keep it as text.", format.NullMarker)
	}
	c.refuseUnless(reader.at("compress"), "MaxSync reads gzip, bzip2 and a zip of one file, which it knows by their first bytes.", "gzip", "bzip2", "zip")
	c.refuseUnless(reader.at("fileFormat"), "Only delimited text can be imported. Make a job for other formats in the console.", "csv", "text")
	c.ignoreAll(reader, ignoredKeys{"bufferSize maxRetryTime retryInterval", "It sets up DataX or DataWorks itself."})
	c.readQuoting(reader.at("csvReaderConfig"))
}

func (c *converter) readQuoting(config *node) {
	format := &c.job.Source.Format
	format.Quote = c.raw(config.at("textQualifier"))
	if key := config.at("useTextQualifier"); !key.isEmpty() && !c.boolean(key) {
		format.Quote = spec.NoQuote
	}
	format.KeepSpaces = !config.at("trimWhitespace").isEmpty() && !c.boolean(config.at("trimWhitespace"))
	c.becomes(config.at("textQualifier"), "source.format.quote")
	c.becomes(config.at("useTextQualifier"), "source.format.quote")
	c.becomes(config.at("trimWhitespace"), "source.format.keep_spaces")
	c.readEmptyLines(config.at("skipEmptyRecords"))
	c.ignoreAll(config, ignoredKeys{"safetySwitch captureRawRecord", "It sets up DataX or DataWorks itself."})
}

func (c *converter) readEmptyLines(skip *node) {
	if skip.isEmpty() || c.boolean(skip) {
		c.differs(skip, "MaxSync makes no row of a line that holds only separators and spaces. DataX makes a row of empty values.")
		return
	}
	c.differs(skip, "MaxSync makes no row of a line that is empty, or holds only separators and spaces. With this setting DataX makes a row of each, or counts it as a bad one.")
}

func (c *converter) readFileColumn(at int, item *node) spec.Column {
	index, value, declared, layout := item.at("index"), item.at("value"), item.at("type"), item.at("format")
	index.reported, value.reported, declared.reported, layout.reported = true, true, true, true
	field := spec.FileField{Type: fieldTypes[strings.ToLower(cmp.Or(c.text(declared), "string"))], DateFormat: c.text(layout)}
	if field.Type == "" {
		c.refuse(declared, "Choose one of: %s.", "string, long, double, boolean, date")
	}
	position, hasIndex := c.number(index)
	switch {
	case hasIndex == (value.kind == scalar) || position < 0 || position >= spec.MaxColumns:
		c.refuse(item, "Give a column either an index, which counts from 0, or a value.")
	case hasIndex:
		field.Name = spec.NumberedColumn(position)
		c.addField(item, field)
		return spec.Column{Name: field.Name}
	case field.DateFormat != "":
		c.refuse(layout, "Write a constant time as yyyy-MM-dd HH:mm:ss, with no format.")
	}
	return compute(&c.job.Source.Computed, at, c.constant(value, field.Type))
}

// constant converts a txtfilereader constant column to the SQL literal of a computed column. As in DataX, spaces are kept, and a
// value equal to nullFormat means NULL.
func (c *converter) constant(value *node, fieldType string) string {
	text := c.template(value)
	switch example := c.example(text); {
	case example == c.job.Source.Format.NullMarker && text == value.text:
		return "NULL"
	case fieldType != "STRING" && plainNumber.MatchString(example):
		return text
	}
	return "'" + textEscaper.Replace(strings.Replace(value.text, strings.TrimSpace(value.text), text, 1)) + "'"
}

func (c *converter) addField(item *node, field spec.FileField) {
	fields := &c.job.Source.Format.Fields
	switch at := slices.IndexFunc(*fields, func(other spec.FileField) bool { return other.Name == field.Name }); {
	case at < 0:
		*fields = append(*fields, field)
	case (*fields)[at] != field:
		c.refuse(item, "A column of a file can be read in one way only. Give both entries the same type and format.")
	}
}

// readPaths converts a txtfilereader's paths to a folder connection, and to file patterns relative to that folder.
func (c *converter) readPaths(reader *node) {
	key := c.required(reader.at("path"))
	var paths []string
	for _, item := range key.all() {
		// Substitute the given parameters now, because the folder must be known. Only date parameters remain for each run to fill
		// in.
		whole := path.Clean(c.template(&node{kind: scalar, path: item.path, text: c.fill(reference, c.raw(item))}))
		if !path.IsAbs(whole) {
			c.refuse(key, "Give the folder's whole path, such as /var/log/nginx.")
		} else if c.isFolder(whole) {
			whole = path.Join(whole, "*")
		}
		paths = append(paths, whole)
	}
	folder := commonFolder(paths)
	if folder == "/" {
		c.refuse(key, "The paths must lie in one folder, other than the root. Give each folder a file of its own.")
	}
	connection := c.link(key, spec.Connection{Type: spec.Folder, Path: folder}, readsNoOther)
	c.useSource(reader, connection)
	source := &c.job.Source
	for _, whole := range paths {
		relative := strings.TrimPrefix(strings.TrimPrefix(whole, path.Clean(connection.Path)), "/")
		source.Shards = append(source.Shards, spec.TableName{Table: relative})
		if path.Ext(whole) == "" || strings.Contains(whole, "*") {
			c.remark(key, Differs, "Unlike DataX, MaxSync does not go down into the folders below a path.")
		}
	}
	if len(paths) == 1 {
		source.Table, source.Shards = source.Shards[0].Table, nil
	}
}

// isFolder reports whether a reader's path is a directory. Mistaking it for a file would create a connection that exposes its
// parent directory. The disk is checked only if the importer may add connections.
func (c *converter) isFolder(name string) bool {
	isSaved := func(saved spec.Connection) bool { return saved.Driver().Folder && path.Clean(saved.Path) == name }
	if slices.ContainsFunc(c.known(), isSaved) {
		return true
	}
	return c.MayAdd && c.IsFolder != nil && c.IsFolder(name)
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
