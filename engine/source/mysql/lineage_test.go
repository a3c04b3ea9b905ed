package mysql_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

// marks writes a letter for each column: P if it is protected, U if it is untraced, and a dot if it may be read.
func marks(table plan.SourceTable) string {
	var letters strings.Builder
	for _, c := range table.Columns {
		switch {
		case c.Protected:
			letters.WriteByte('P')
		case c.Untraced:
			letters.WriteByte('U')
		default:
			letters.WriteByte('.')
		}
	}
	return letters.String()
}

func TestProtectFollowsViewsAndGeneratedColumns(t *testing.T) {
	db, other, closed := mysqltest.NewDatabase(t), mysqltest.NewDatabase(t), mysqltest.NewDatabase(t)
	other.Exec(t, "CREATE TABLE users (id INT, id_card CHAR(9)); CREATE VIEW renamed AS SELECT id a, id_card b FROM users; GRANT SELECT, SHOW VIEW ON "+other.Name+".* TO "+db.Name)
	closed.Exec(t, "CREATE TABLE users (id INT, id_card CHAR(9))")
	db.Exec(t, `CREATE TABLE users (id INT, name CHAR(9), ID_CARD VARCHAR(18), 密码 CHAR(9), 昵称 CHAR(9),
			born CHAR(9) AS (CONCAT('\'', MID(id_card, 7, 8))) STORED, year CHAR(4) AS (LEFT(born, 4)), loud CHAR(9) AS (UPPER(name)),
			hint CHAR(1) AS (LEFT(密码, 1)), short CHAR(1) AS (LEFT(昵称, 1)));
		CREATE TABLE cards (id INT, id_card CHAR(9), at DATETIME, doc JSON);
		CREATE FUNCTION peek() RETURNS CHAR(18) READS SQL DATA RETURN (SELECT MAX(id_card) FROM users);
		GRANT EXECUTE ON `+db.Name+".* TO "+db.Name)
	want := map[string]string{"users": "..PP.PP.P.", "cards": "...."}
	for i, view := range []struct{ marks, sql string }{
		{".P", "SELECT id, id_card AS harmless FROM users"},
		{"P.", "SELECT harmless AS deeper, id FROM v0"},
		{"P.P", "SELECT MD5(CONCAT(u.id_card, '')) a, UPPER(u.name) b, u.year c FROM users u"},
		{".P", "SELECT users.id_card a, cards.id_card b FROM cards users JOIN users cards USING (id)"},
		{".P", "SELECT id, id_card FROM cards UNION SELECT id, name FROM users UNION ALL (SELECT id, 密码 FROM users)"},
		{"P.", "SELECT (SELECT MAX(id_card) FROM users u WHERE u.id = c.id) a, (SELECT COUNT(*) FROM users) b FROM cards c"},
		{"P", "SELECT (SELECT u.id_card FROM cards LIMIT 1) a FROM users u"},
		{"P.", "SELECT d.x, d.id FROM (SELECT id, id_card x FROM users) d LEFT JOIN cards ON cards.id = d.id"},
		{".P", "WITH w (a, b) AS (SELECT id, id_card FROM users) SELECT * FROM w"},
		{".P.", "SELECT COUNT(*) a, GROUP_CONCAT(id_card) b, SUM(id) c FROM users WHERE id_card > ''"},
		{"P.", "SELECT LAG(id_card) OVER (ORDER BY id) a, ROW_NUMBER() OVER (ORDER BY id) b FROM users"},
		{"PP", "SELECT CASE WHEN id_card LIKE '1%' THEN 1 END a, id IN (SELECT id_card FROM users) b FROM users"},
		{"......", `SELECT CAST(at AS DATE) a, at + INTERVAL 1 DAY b, JSON_UNQUOTE(JSON_EXTRACT(doc, '$.a')) c, IFNULL(id, 'it''s') d,
			CAST(id AS CHAR) e, DATE_FORMAT(at, '%Y') f FROM cards`},
		{".P", "SELECT a, b FROM " + other.Name + ".renamed"},
		{"UP", "SELECT id, id_card x FROM " + closed.Name + ".users"},
		{".U.", "SELECT id, peek() a, peek() vouched FROM cards"},
		{"U.", "SELECT a, vouched b FROM v15"},
		{"U", "SELECT j.x FROM users, JSON_TABLE(JSON_ARRAY(id_card), '$[*]' COLUMNS (x TEXT PATH '$')) j"},
		{"P", "SELECT name AS my_Password FROM users"},
	} {
		if db.Server.Flavor == mysqltest.MySQL57 && regexp.MustCompile(`^WITH| OVER |JSON_TABLE`).MatchString(view.sql) {
			continue
		}
		name := fmt.Sprintf("v%d", i)
		db.Exec(t, "CREATE VIEW "+name+" AS "+view.sql)
		want[name] = view.marks
	}
	connection := db.Connection(shanghai)
	connection.Protect, connection.Trust = []string{"USERS.id_card", "密码", "*password*"}, []string{"v15.vouched", "harmless"}
	s := open(t, connection)

	tables, err := s.Tables(t.Context(), "")
	require.NoError(t, err)
	listed, described := map[string]string{}, map[string]string{}
	for _, table := range tables {
		listed[table.Name.Table], described[table.Name.Table] = marks(table), marks(describe(t, s, table.Name.Table))
	}
	require.Equal(t, want, listed)
	require.Equal(t, want, described)

	db.Exec(t, "REVOKE SHOW VIEW ON "+db.Name+".* FROM "+db.Name)
	connection.Trust = nil
	require.Equal(t, "UU", marks(describe(t, open(t, connection), "v0")))
	connection.Protect = nil
	require.Equal(t, "..", marks(describe(t, open(t, connection), "v0")))
}

func TestExclusionsAndMasksFollowViewsAndGeneratedColumns(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE users (id INT, PHONE CHAR(11), email CHAR(20),
			tail CHAR(4) AS (RIGHT(phone, 4)), last CHAR(1) AS (RIGHT(tail, 1)), next INT AS (id + 1));
		CREATE VIEW renamed AS SELECT id, phone contact, last digit, email mail, email login, next FROM users WHERE phone > '';
		CREATE VIEW deeper AS SELECT d.id, d.x FROM (SELECT id, contact x FROM renamed) d UNION SELECT id, 'none' FROM users`)
	s := open(t, db.Connection(shanghai))
	hidden := map[string][]string{"users": {"PHONE", "tail", "last"}, "renamed": {"contact", "digit", "mail"}, "deeper": {"x"}}
	for table, want := range hidden {
		for _, rule := range []string{"phone", "users.phone"} {
			masks := map[string]spec.Mask{"users.email": spec.Hash, "login": spec.Hash}
			job := spec.Source{Table: table, Exclude: []string{rule}, Mask: masks}
			require.Equal(t, want, plan.HiddenColumns(job, describe(t, s, table)), "%s without %s", table, rule)
		}
	}
}

func TestARuleThatCannotBeFollowedThroughAViewIsRefused(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE users (id INT, phone CHAR(11), api_token CHAR(9), web_token CHAR(9));
		INSERT INTO users VALUES (1, '138', 'a', 'w');
		CREATE FUNCTION peek() RETURNS CHAR(11) READS SQL DATA RETURN (SELECT MAX(phone) FROM users);
		CREATE VIEW v AS SELECT id, phone contact, api_token, web_token k FROM users;
		CREATE VIEW twice AS SELECT id, phone, RIGHT(phone, 2) tail, peek() peeked FROM users;
		CREATE VIEW called AS SELECT id, peek() peeked FROM users; GRANT EXECUTE ON `+db.Name+".* TO "+db.Name)
	connection := db.Connection(shanghai)
	refused := func(job spec.Source, words string) {
		t.Helper()
		_, _, err := open(t, connection).Select(t.Context(), source.Selection{Source: job})
		requireFault(t, err, fault.Invalid, words)
	}
	require.Equal(t, []string{"1"}, jobLines(t, connection, spec.Source{Table: "v", Exclude: []string{"phone", "*_token"}}))
	refused(spec.Source{Table: "called", Exclude: []string{"phone"}}, "the view called takes peeked from")
	require.Equal(t, []string{"1"}, jobLines(t, connection, spec.Source{Table: "called", Exclude: []string{"phone", "peeked"}}))
	refused(spec.Source{Table: "twice", Exclude: []string{"phone"}}, "the view twice takes peeked from")

	db.Exec(t, "REVOKE SHOW VIEW ON "+db.Name+".* FROM "+db.Name)
	for _, rule := range []string{"phone", "users.phone", "*_token", "*.*_token"} {
		refused(spec.Source{Table: "v", Exclude: []string{"v.contact", rule}}, "source.exclude: MaxSync cannot see where the view v takes id, ")
		refused(spec.Source{Table: "v", Mask: map[string]spec.Mask{rule: spec.Hash}}, "source.mask: ")
		refused(spec.Source{Shards: []spec.TableName{{Table: "v"}}, ShardColumn: "shard", Exclude: []string{rule}}, "SHOW VIEW")
		refused(spec.Source{Query: "SELECT * FROM v", Exclude: []string{rule}}, "the rule "+rule+" could miss")
	}
	refused(spec.Source{Table: "twice", Exclude: []string{"phone"}}, "takes id, tail, peeked from, so the rule phone could miss")
	refused(spec.Source{Table: "twice", Mask: map[string]spec.Mask{"phone": spec.Hash}}, "the rule phone could miss")
	refused(spec.Source{Query: "SELECT tail FROM twice", Exclude: []string{"phone"}}, "the rule phone could miss")
	twice := spec.Source{Table: "twice", Exclude: []string{"phone", "twice.Phone", "twice.tail", "twice.peeked"}}
	require.Equal(t, []string{"1"}, jobLines(t, connection, twice))
	require.Equal(t, []string{"1|138|a|w"}, jobLines(t, connection, spec.Source{Table: "v"}))
	require.Equal(t, []string{"1|w"}, jobLines(t, connection, spec.Source{Table: "v", Exclude: []string{"V.CONTACT", "v.*_token"}}))
	require.Equal(t, []string{"1|a|w"}, jobLines(t, connection, spec.Source{Query: "SELECT * FROM v", Exclude: []string{"v.contact"}}))
	require.Equal(t, []string{"1|138|a|w|2"}, jobLines(t, connection,
		spec.Source{
			Table: "v", Computed: map[string]string{"next": "id + 1"},
			Mask: map[string]spec.Mask{"v.k": spec.Hash, "next": spec.Hash},
		}))
	require.Equal(t, []string{"1|138"}, jobLines(t, connection, spec.Source{Table: "users", Exclude: []string{"*_token"}}))
	connection.Trust = []string{"v.*"}
	require.Equal(t, []string{"1|138|w"}, jobLines(t, connection, spec.Source{Table: "v", Exclude: []string{"*_token"}}))
}

func TestProtectedAndUntracedColumnsAreRefusedEverywhere(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (id INT, phone INT, unknown INT)")
	connection := db.Connection(shanghai)
	// Describe the table before adding the protect rule, so that the description is out of date.
	table := describe(t, open(t, connection), "t")
	table.Columns[2].Untraced = true
	connection.Protect = []string{"phone"}
	s := open(t, connection)

	for name, words := range map[string]string{"PHONE": "is protected", "unknown": "cannot tell"} {
		for _, query := range []source.Query{
			{Columns: []string{name}},
			{Where: name + " > 1"},
			{Spans: []plan.Span{{Column: name, Null: true}}},
			{KeyColumns: []string{name}, Keys: [][]string{{"1"}}},
		} {
			query.Table = table
			requireFault(t, s.Read(t.Context(), query, source.Range{}, discard), fault.Invalid, words)
			_, err := s.Sample(t.Context(), query, 1)
			requireFault(t, err, fault.Invalid, words)
			_, err = s.Explain(t.Context(), query)
			requireFault(t, err, fault.Invalid, words)
		}
	}
}

func TestASampleShowsNoJSONThatWasReadAsText(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id INT PRIMARY KEY, doc TEXT); INSERT INTO t VALUES (1, '{"phone": "138"}')`)
	for _, job := range []spec.Source{
		{Table: "t", Computed: map[string]string{"tail": "SUBSTRING(doc, 2)"}},
		{Query: "SELECT SUBSTRING(doc, 2) AS tail FROM t"},
	} {
		job.Exclude = []string{"phone"}
		s, query := selectFrom(t, db.Connection(shanghai), job)
		_, err := s.Sample(t.Context(), query, 10)
		require.ErrorContains(t, err, "doc holds JSON with a key")
	}
}
