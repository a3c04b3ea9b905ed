package mongo

import (
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/fault"
)

// A filter may use only these operators. None of them runs code, or reads a field without naming it.
var (
	logicOperators = strings.Fields("$and $or $nor")
	valueOperators = strings.Fields(`$eq $ne $gt $gte $lt $lte $in $nin $all $exists $type $regex $options $mod $size $not $elemMatch
		$bitsAllSet $bitsAllClear $bitsAnySet $bitsAnyClear`)
	expressionOperators = strings.Fields(`$and $or $not $eq $ne $gt $gte $lt $lte $cmp $in $cond $ifNull $type $isArray $size
		$add $subtract $multiply $divide $mod $abs $floor $ceil $concat $toLower $toUpper $strLenCP $substrCP
		$toLong $toInt $toDouble $toDecimal $toBool $toDate`)
)

// checkFilter checks that a condition uses only allowed operators and fields. path is the field that it applies to, or empty for
// the whole document. A document used as a value to compare with is checked too, since it also names fields.
func (q *query) checkFilter(path string, condition []byte) error {
	for rawKey, v := range elements(condition) {
		var err error
		switch key := string(rawKey); {
		case key == "$expr" && path == "":
			err = q.checkExpression(v)
		case slices.Contains(logicOperators, key), path != "" && slices.Contains(valueOperators, key):
			err = q.checkOperand(path, v)
		case strings.HasPrefix(key, "$"):
			err = errOperator(key)
		default:
			if err = q.checkPath(join(path, key)); err == nil {
				err = q.checkOperand(join(path, key), v)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *query) checkOperand(path string, v bsoncore.Value) error {
	switch v.Type {
	case bsoncore.TypeEmbeddedDocument:
		return q.checkFilter(path, v.Data)
	case bsoncore.TypeArray:
		for _, element := range elements(v.Data) {
			if err := q.checkOperand(path, element); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *query) checkPath(path string) error {
	const deepest = 100 // MongoDB's own limit on nesting
	if strings.Count(path, ".") >= deepest {
		return fault.New(fault.Invalid, "A path can have at most %d steps.", deepest)
	}
	if column, _ := q.Table.Column(path); column.Type == typeIDTime || isRemaining(column) {
		return fault.New(fault.Invalid, "%s is made by MaxSync, so MongoDB cannot filter by it. For the time of an id, compare _id with %s.", path, `{"$objectIdAt": "2024-03-10"}`)
	}
	return q.rules.allow(path)
}

func (q *query) checkExpression(v bsoncore.Value) error {
	if text, ok := v.StringValueOK(); ok && strings.HasPrefix(text, "$") && text != "$$NOW" {
		if strings.HasPrefix(text, "$$") {
			return errOperator(text)
		}
		return q.checkPath(text[1:])
	}
	if v.Type != bsoncore.TypeEmbeddedDocument && v.Type != bsoncore.TypeArray {
		return nil
	}
	for key, operand := range elements(v.Data) {
		if v.Type != bsoncore.TypeArray && !slices.Contains(expressionOperators, string(key)) {
			return errOperator(string(key))
		}
		if err := q.checkExpression(operand); err != nil {
			return err
		}
	}
	return nil
}

func errOperator(name string) error {
	return fault.New(fault.Invalid, "A filter cannot use %s here. It may compare named fields, but not run code or look at whole documents.", name)
}
