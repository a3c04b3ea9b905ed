package e2e

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

func TestMongoJob(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	db := mongotest.NewDatabase(t)
	db.Insert(t, "orders",
		`{"_id": {"$oid": "65ec87800000000000000001"}, "user": {"name": "小明", "phone": "13800000001"},
			"amount": {"$numberDecimal": "19.90"},
			"items": [{"sku": "a", "api_token": "t0ps3cret"}], "status": 1, "updated_at": 1710000000}`,
		`{"_id": {"$oid": "65ec87800000000000000002"}, "status": 9, "updated_at": 1710000000}`)
	s.connect()
	b := s.signIn(models.Admin)
	addMongo(b, db.Connection(zone))

	b.open("/new/job?source.connection=app")
	b.fill("source.table", "order")
	b.sees("MongoDB has no collection named order")
	b.fill("source.table", "orders")
	b.press("Merge changes")
	require.Equal(t, "updated_at", b.value("updated.column"))
	require.Equal(t, "seconds", b.value("updated.unit"))
	b.fill("created.column", "_id.time")
	b.sees("A real value is 2024-03-10 00:00:00 in")
	b.ready(`//label[strong="user.phone"]/input[@type="checkbox"]`)
	require.False(t, eval[bool](b, element(`//label[strong="user.phone"]/input[@type="checkbox"]`)+".checked"),
		"a phone number starts out excluded")
	b.press("Remove it too")
	b.fill("source.remaining_column", "other_fields", "source.where", `{"user.phone": "138"}`)
	b.follow("Review")
	require.Contains(t, b.text("#field-source-where-notes"), "user.phone is excluded")
	b.fill("source.where", `{"status": {"$ne": 9}}`)
	b.follow("Review")
	b.sees("CREATE TABLE", "小明", "createIndex")
	require.NotRegexp(t, "13800000001|t0ps3cret", b.text("main"))
	b.shot("mongo-review")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)

	db.Insert(t, "orders", `{"_id": {"$oid": "65ec87800000000000000003"}, "coupon": "SPRING", "updated_at": 1710000100}`)
	s.run("orders", app.RunRequest{})
	require.Equal(t, [][]string{
		{"小明", "19.9", `[{"sku":"a"}]`, odpstest.Null},
		{odpstest.Null, odpstest.Null, odpstest.Null, `{"coupon":"SPRING"}`},
	},
		s.project.Query(t, "SELECT user_name, amount, items, other_fields FROM ods_orders WHERE pt = '20240310' ORDER BY `_id` LIMIT 10;"))

	saved := s.job("orders").Spec
	b.open("/jobs/orders/edit")
	b.shot("mongo-job-form")
	b.follow("Save")
	require.Equal(t, saved, s.job("orders").Spec)

	b.followAt(`form[action="/language"] button`)
	b.open("/jobs/orders/edit")
	b.sees("存放其余字段的字段")
	b.shot("mongo-job-form-zh")
	b.open("/connections/app/edit")
	b.press("副本集")
	b.shot("mongo-connection-zh")
}

func addMongo(b *browser, connection spec.Connection) {
	b.open("/connections")
	b.shot("mongo-connections")
	b.follow("Add MongoDB")
	b.fill("name", "app", "host", connection.Host, "port", strconv.Itoa(connection.Port),
		"user", connection.User, "database", connection.Database,
		"timezone", zone, "protect", "*_token", "password", connection.Password, "auth_database", "admin")
	b.press("Test")
	b.sees("auth database admin")
	b.fill("auth_database", "")
	b.press("Test")
	b.sees("The connection works.")
	b.shot("mongo-connection")
	b.follow("Save")
}

func TestMongoMigration(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	db := mongotest.NewDatabase(t)
	db.Insert(t, "users", `{"_id": 1, "contact": {"city": "杭州", "phone": "138"}, "updatedAt": {"$date": "2024-03-10T00:00:00Z"}}`)
	db.Insert(t, "tags", `{"_id": "a", "n": 1}`)
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{db.Connection(zone), s.project.Connection()}})
	require.NoError(t, err)
	s.apply(`
migrations:
  - name: all
    source: {connection: ` + db.Name() + `, tables: ["*"], exclude: [phone]}
    target: {connection: warehouse, table: "ods_{table}"}
    mode: auto
    deletes: remove`)
	started, err := s.App.Migrations().Start(s.operator, "all", migration.RunRequest{})
	require.NoError(t, err)
	_, err = s.App.Migrations().Wait(s.operator, "all", started.Round, waitTimeout)
	require.NoError(t, err)
	s.project.Zone = time.UTC
	require.Equal(t, [][]string{{"1", "杭州", "2024-03-10 00:00:00"}}, s.project.Query(t, "SELECT * FROM ods_users;"))
	require.Equal(t, [][]string{{"a", "1"}}, s.project.Query(t, "SELECT * FROM ods_tags;"))
}

func TestTheWizardScreensInsideJSON(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	db := mongotest.NewDatabase(t)
	db.Insert(t, "o", `{"_id": 1, "user": {"phone": "LEAKP"}, "items": [{"k": 1, "email": "LEAKQ"}]}`)
	db.Insert(t, "odd", `{"_id": 1, "x.y": 3}`)
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{db.Connection(zone), s.project.Connection()}})
	require.NoError(t, err)
	b := s.signIn(models.Editor)
	b.open("/migrations")
	b.follow("New migration")
	b.follow("List the tables")
	b.follow("Next: Columns")
	b.sees("Excluded: 2 columns", "o.items.email")
	b.follow("Next: Strategy")
	b.follow("Next: Target")
	b.follow("Next: Review")
	b.sees(`"x.y" will be rejected`)
	b.follow("Save and run")
	b.migrationEnds()
	require.Equal(t, [][]string{{"1", `[{"k":1}]`}}, s.project.Query(t, "SELECT * FROM ods_o;"))
}
