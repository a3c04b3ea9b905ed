package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// shape describes a source table to generate: its columns and its usual row count. The first column is the primary key.
type shape struct {
	// name is part of the cached table's name. When you change a shape, rename it, or the stale cached table will be used.
	name    string
	rows    int
	columns []column
	// indexes is an ALTER TABLE clause that is run after the rows are loaded.
	indexes string
}

type column struct {
	name string
	kind kind
	cell cell
}

// kind is a MySQL type, with a MaxCompute type for it that DataX can write.
type kind struct{ mysql, classic string }

// cell appends a value of the row being generated, as LOAD DATA reads it.
type cell func(out []byte, g *generator) []byte

// generator is the random source for generated rows. It is seeded with each row's number, so that a row is the same in every run.
type generator struct {
	*rand.Rand
	row int
}

var (
	tinyint  = kind{"TINYINT", "BIGINT"}
	integer  = kind{"INT", "BIGINT"}
	bigint   = kind{"BIGINT", "BIGINT"}
	double   = kind{"DOUBLE", "DOUBLE"}
	money    = kind{"DECIMAL(12,2)", "DECIMAL(12,2)"}
	datetime = kind{"DATETIME", "DATETIME"}
	text     = kind{"VARCHAR(100)", "STRING"}
)

var (
	narrow = shape{name: "narrow", rows: 5_000_000, columns: []column{
		{"id", integer, rowNumber}, {"name", text, personName}, {"sex", tinyint, below(2)}, {"age", tinyint, below(90)},
		{"created_at", integer, unixTime}, {"updated_at", integer, unixTime}, {"balance", money, amount}, {"seen_at", datetime, wallClock},
	}}
	// wide has the ten columns, and their lengths, of the speed test in the manual of DataX's ODPS writer.
	wide = shape{name: "wide", rows: 1_000_000, columns: []column{
		{"id", bigint, rowNumber}, {"s_0", text, hexDigits(68)}, {"bool_1", tinyint, below(2)}, {"bi_2", bigint, below(2_000_000_000_000)},
		{"dt_3", datetime, wallClock}, {"db_4", double, fraction},
		{"s_5", text, prose(68)}, {"s_6", text, prose(79)}, {"s_7", text, prose(68)}, {"s_8", text, prose(68)}, {"s_9", text, prose(76)},
	}}
	textKey = shape{name: "text_key", rows: 2_000_000, columns: slices.Concat(
		[]column{{"id", kind{"CHAR(32) COLLATE utf8mb4_bin", "STRING"}, hexDigits(32)}}, narrow.columns[1:])}
	// orders is a typical e-commerce table, like those that most jobs copy.
	orders = shape{name: "orders", rows: 2_000_000, columns: []column{
		{"id", bigint, rowNumber}, {"order_no", text, hexDigits(20)}, {"user_id", bigint, below(5_000_000)}, {"status", tinyint, below(6)},
		{"quantity", integer, below(20)}, {"amount", money, amount}, {"receiver", text, personName}, {"remark", text, chinese(24)},
		{"created_at", integer, unixTime}, {"paid_at", datetime, wallClock},
	}}
	manyColumns = shape{name: "columns200", rows: 200_000, columns: repeatColumns(200)}
)

func repeatColumns(count int) []column {
	columns, pattern := []column{narrow.columns[0]}, narrow.columns[1:]
	for i := 1; i < count; i++ {
		next := pattern[i%len(pattern)]
		next.name = fmt.Sprintf("c%03d", i)
		// Two hundred columns of the usual text would exceed MySQL's row size.
		if next.kind == text {
			next.kind.mysql = "VARCHAR(24)"
		}
		columns = append(columns, next)
	}
	return columns
}

func rowNumber(out []byte, g *generator) []byte { return strconv.AppendInt(out, int64(g.row), 10) }

func below(limit int64) cell {
	return func(out []byte, g *generator) []byte { return strconv.AppendInt(out, g.Int64N(limit), 10) }
}

func anyTime(g *generator) time.Time { return time.Unix(1_500_000_000+g.Int64N(200_000_000), 0).UTC() }

func unixTime(out []byte, g *generator) []byte { return strconv.AppendInt(out, anyTime(g).Unix(), 10) }

func wallClock(out []byte, g *generator) []byte { return anyTime(g).AppendFormat(out, time.DateTime) }

func amount(out []byte, g *generator) []byte {
	return fmt.Appendf(out, "%d.%02d", g.IntN(100_000), g.IntN(100))
}

func fraction(out []byte, g *generator) []byte {
	return strconv.AppendFloat(out, g.Float64()*1000, 'g', -1, 64)
}

func hexDigits(length int) cell {
	return func(out []byte, g *generator) []byte {
		for range length {
			out = append(out, "0123456789abcdef"[g.IntN(16)])
		}
		return out
	}
}

var nameCharacters = []rune("赵钱孙李周吴郑王山水林泉春秋明华文静安宁")

// personName generates a person's name, which is Chinese in two rows out of five.
func personName(out []byte, g *generator) []byte {
	if g.IntN(5) >= 2 {
		return strconv.AppendInt(append(out, word(g)...), g.Int64N(10_000), 10)
	}
	for range 2 + g.IntN(2) {
		out = append(out, string(nameCharacters[g.IntN(len(nameCharacters))])...)
	}
	return out
}

// chinese generates Chinese text of length/3 to length characters. It draws on 3,000 characters, of which a few are much more
// frequent.
func chinese(length int) cell {
	return func(out []byte, g *generator) []byte {
		for range length/3 + g.IntN(length-length/3+1) {
			out = utf8.AppendRune(out, '一'+rune(math.Pow(3000, g.Float64())))
		}
		return out
	}
}

var vocabulary = func() []string {
	random, words := rand.New(rand.NewPCG(1, 1)), make([]string, 20_000)
	for i := range words {
		letters := make([]byte, 3+random.IntN(7))
		for j := range letters {
			letters[j] = byte('a' + random.IntN(26))
		}
		words[i] = string(letters)
	}
	return words
}()

// word returns a random word with a Zipf distribution, so that generated text compresses about as well as real language.
func word(g *generator) string {
	return vocabulary[int(math.Pow(float64(len(vocabulary)), g.Float64()))-1]
}

func prose(length int) cell {
	return func(out []byte, g *generator) []byte {
		end := len(out) + length
		for out = below(1_000_000)(out, g); len(out) < end; {
			out = append(append(out, ' '), word(g)...)
		}
		return out[:end]
	}
}
