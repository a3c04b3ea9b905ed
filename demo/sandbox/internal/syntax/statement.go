package syntax

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

func (p *parser) statement() Statement {
	switch {
	case strings.HasPrefix(p.source[p.peek().offset:], "@"):
		variable := CommonTable{Name: p.identifier()}
		p.expect(":=")
		variable.Query = p.query()
		p.variables = append(p.variables, variable)
		return &Variable{}
	case p.accept("EXPLAIN"):
		return &Explain{Statement: p.dml()}
	case p.accept("SET"):
		return p.set()
	case p.accept("CREATE", "SCHEMA"):
		return &CreateSchema{IfNotExists: p.accept("IF", "NOT", "EXISTS"), Name: p.name()}
	case p.accept("DROP", "SCHEMA"):
		return &DropSchema{IfExists: p.accept("IF", "EXISTS"), Name: p.name()}
	case p.accept("CREATE", "TABLE"):
		return p.createTable()
	case p.accept("CREATE", "VIEW"):
		return p.createView(false)
	case p.accept("CREATE", "OR", "REPLACE", "VIEW"):
		return p.createView(true)
	case p.accept("DROP", "TABLE"):
		return &Drop{IfExists: p.accept("IF", "EXISTS"), Name: p.name()}
	case p.accept("DROP", "VIEW"):
		return &Drop{View: true, IfExists: p.accept("IF", "EXISTS"), Name: p.name()}
	case p.accept("ALTER", "TABLE"):
		return p.alter()
	case p.accept("TRUNCATE", "TABLE"):
		truncate := &Truncate{Name: p.name()}
		if p.at("PARTITION") {
			truncate.Partitions = list(p, p.partitionSpec)
		}
		return truncate
	case p.at("UPDATE"), p.at("DELETE"), p.at("MERGE"):
		refusal.Raise(refusal.Semantic, "%s needs a transactional table, and the sandbox does not run it", p.peek().text)
	}
	return p.dml()
}

func (p *parser) dml() Statement {
	with := slices.Concat(p.variables, p.with())
	if p.accept("INSERT") {
		return p.insert(with)
	}
	return p.queryAfter(with)
}

func (p *parser) set() *Set {
	start := p.peek().offset
	for !p.at(";") {
		p.next()
	}
	key, setting, ok := strings.Cut(p.source[start:p.peek().offset], "=")
	if !ok {
		p.fail("expect '='")
	}
	return &Set{Key: strings.TrimSpace(key), Value: strings.TrimSpace(setting)}
}

func (p *parser) insert(with []CommonTable) *Insert {
	insert := &Insert{Overwrite: p.accept("OVERWRITE")}
	if insert.Overwrite {
		p.expect("TABLE")
	} else {
		p.expect("INTO")
		p.accept("TABLE")
	}
	insert.Name = p.name()
	if p.at("PARTITION") {
		insert.Partition = p.partitionSpec()
	}
	if !insert.Overwrite && p.at("(") && !p.atQuery() {
		insert.Columns = bracketed(p, p.identifier)
	}
	insert.Query = p.queryAfter(append(with, p.with()...))
	return insert
}

func (p *parser) partitionSpec() PartitionSpec {
	p.expect("PARTITION")
	return bracketed(p, func() PartitionValue {
		level := PartitionValue{Column: p.identifier(), Dynamic: !p.accept("=")}
		if p.peek().kind == number {
			level.Value = p.next().text
		} else if !level.Dynamic {
			level.Value = p.text()
		}
		return level
	})
}

func (p *parser) comment() string {
	if p.accept("COMMENT") {
		return p.text()
	}
	return ""
}

func (p *parser) createTable() *CreateTable {
	create := &CreateTable{IfNotExists: p.accept("IF", "NOT", "EXISTS"), Name: p.name(), Properties: map[string]string{}}
	if p.accept("LIKE") {
		create.Like = p.name()
	} else if p.at("(") {
		p.tableElements(create)
	}
	create.Comment = p.comment()
	if create.Columns != nil && p.accept("PARTITIONED", "BY") {
		create.PartitionKeys = bracketed(p, p.columnDef)
	}
	p.accept("STORED", "AS", "ALIORC")
	if p.accept("TBLPROPERTIES") {
		bracketed(p, func() string {
			key := strings.ToLower(p.text())
			p.expect("=")
			create.Properties[key] = p.text()
			return key
		})
	}
	if p.accept("LIFECYCLE") {
		create.Lifecycle = new(p.integer())
	}
	if create.Like == nil && create.Columns == nil {
		p.expect("AS")
		create.As = p.query()
	}
	return create
}

func (p *parser) tableElements(create *CreateTable) {
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		if p.accept("PRIMARY", "KEY") {
			create.PrimaryKey = bracketed(p, p.identifier)
			continue
		}
		column := p.columnDef()
		if p.accept("PRIMARY", "KEY") {
			create.PrimaryKey = []string{column.Name}
		}
		create.Columns = append(create.Columns, column)
	}
	p.expect(")")
}

func (p *parser) columnDef() ColumnDef {
	column := ColumnDef{Name: p.identifier(), Type: p.dataType(), NotNull: p.accept("NOT", "NULL")}
	if p.accept("DEFAULT") {
		column.Default = p.unary()
	}
	column.Comment = p.comment()
	return column
}

func (p *parser) createView(orReplace bool) *CreateView {
	create := &CreateView{OrReplace: orReplace, IfNotExists: p.accept("IF", "NOT", "EXISTS"), Name: p.name()}
	if p.at("(") {
		create.Columns = bracketed(p, func() ColumnDef { return ColumnDef{Name: p.identifier(), Comment: p.comment()} })
	}
	create.Comment = p.comment()
	p.expect("AS")
	start := p.peek().offset
	create.As = p.query()
	create.Text = strings.TrimSpace(p.source[start:p.peek().offset])
	return create
}

func (p *parser) alter() *Alter {
	alter := &Alter{Name: p.name()}
	switch {
	case p.accept("ADD", "COLUMNS"):
		alter.Lenient = p.accept("IF", "NOT", "EXISTS")
		alter.AddColumns = bracketed(p, p.columnDef)
	case p.accept("ADD"):
		alter.Lenient = p.accept("IF", "NOT", "EXISTS")
		for more := true; more; more = p.at("PARTITION") {
			alter.AddPartitions = append(alter.AddPartitions, p.partitionSpec())
		}
	case p.accept("DROP"):
		alter.Lenient = p.accept("IF", "EXISTS")
		alter.DropPartitions = list(p, p.partitionSpec)
	case p.accept("SET", "LIFECYCLE"):
		alter.Lifecycle = new(p.integer())
	case p.accept("SET", "COMMENT"):
		alter.Comment = new(p.text())
	case p.accept("CHANGE", "COLUMN"):
		alter.Column = p.identifier()
		if p.accept("COMMENT") {
			alter.Comment = new(p.text())
			break
		}
		fallthrough
	default:
		p.expect("RENAME", "TO")
		alter.RenameTo = p.identifier()
	}
	return alter
}

// dataType parses a type. A DECIMAL with no precision gets the size 0, because its meaning depends on the project's type edition.
func (p *parser) dataType() value.Type {
	if p.peek().kind != word {
		p.fail("expect a type")
	}
	t := value.Of(value.Kind(p.peek().text))
	switch {
	case p.at("ARRAY"), p.at("MAP"), p.at("STRUCT"):
		return p.complexType()
	case p.accept("VARCHAR"), p.accept("CHAR"), p.at("DECIMAL", "(") && p.accept("DECIMAL"):
		p.expect("(")
		if t.Size = p.integer(); t.Size == 0 {
			refusal.Raise(refusal.Semantic, "the size of a %s must be at least 1", t.Kind)
		}
		if t.Kind == value.Decimal && p.accept(",") {
			t.Scale = p.integer()
		}
		p.expect(")")
	case t.IsNumber(), t.IsTime(), t.IsText(), p.at("BOOLEAN"), p.at("BINARY"), p.at("JSON"):
		p.next()
	default:
		p.fail("expect a type")
	}
	return t
}

func (p *parser) complexType() value.Type {
	defer p.deeper()()
	kind := p.next().text
	p.expect("<")
	parts := list(p, func() string {
		if kind != "STRUCT" {
			return p.dataType().String()
		}
		field := p.identifier()
		p.expect(":")
		return field + ":" + p.dataType().String()
	})
	p.expect(">")
	return value.Type{Kind: value.Complex, Spelling: kind + "<" + strings.Join(parts, ",") + ">"}
}
