package warehouse

import (
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
	"github.com/maxsync/maxsync/demo/sandbox/internal/translate"
)

// explain is EXPLAIN. It compiles a statement and reports the same errors as a real run would, but neither runs nor bills the statement.
// It returns only the first line of the plan that the real service would give.
func (x *execution) explain(statement syntax.Statement) error {
	plan, err := x.compile(statement)
	if err != nil {
		return err
	}
	reads := x.Reads
	err = x.account(plan)
	x.Reads, x.Plan = reads, "job0 is root job\n"
	return err
}

func (x *execution) compile(statement syntax.Statement) (*translate.Plan, error) {
	if query, ok := statement.(*syntax.Query); ok {
		return translate.Query(x.env(), query)
	}
	insert, _ := statement.(*syntax.Insert)
	table, err := x.existing(insert.Name, x.hints, "Update")
	if err != nil {
		return nil, err
	}
	static, err := staticLevels(table, insert.Partition)
	if err != nil {
		return nil, err
	}
	return translate.Insert(x.env(), insert, table, static)
}
