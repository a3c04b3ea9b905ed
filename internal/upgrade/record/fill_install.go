package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/internal/upgrade"
)

var (
	//go:embed jobs.yaml
	jobs string
	//go:embed datax.json
	dataxJob string
)

func (r *recording) fillMongo(database *mongotest.Database) {
	at := time.Date(2024, 3, 10, 4, 0, 0, 0, time.UTC)
	must(database.Collection("carts").InsertOne(context.Background(), bson.D{
		{Key: "_id", Value: 1}, {Key: "owner", Value: bson.M{"city": "杭州"}}, {Key: "changed", Value: at},
	}))
	r.vars["MONGO_PORT"] = strconv.Itoa(database.Server.Port)
	r.vars["MONGO_DATABASE"], r.vars["MONGO_PASSWORD"] = database.Name(), mongotest.Password
}

// use fills the install with one of everything, on top of the demo's example jobs. When a release stores a new kind of data, add it
// here.
func (r *recording) use() {
	r.waitForRuns()
	r.addChannels()
	r.addPeople()
	r.runJobs()
	r.arrangeCatalog()
	r.leaveWorkUndone()
}

// addChannels adds an alert channel of each kind. All point at the console itself, which rejects them, so that some alerts stay
// pending.
func (r *recording) addChannels() {
	r.call("POST /alerts", `{"name": "值班", "kind": "dingtalk", "language": "zh-CN", "url": "$MAXSYNC_URL/robot?access_token=ding", "secret": "SEC-made-up"}`)
	r.call("POST /alerts", `{"name": "wecom", "kind": "wecom", "topics": ["lateness"], "url": "$MAXSYNC_URL/robot?key=wecom"}`)
	r.call("POST /alerts", `{"name": "feishu", "kind": "feishu", "topics": ["recovery"], "url": "$MAXSYNC_URL/hook/feishu", "secret": "feishu-made-up"}`)
	r.call("POST /alerts", `{"name": "hook", "kind": "webhook", "topics": ["schema_change"], "url": "$MAXSYNC_URL/hook", "secret": "hook-made-up"}`)
	r.call("POST /alerts", `{"name": "mail", "kind": "email", "topics": ["lateness"], "server": "$CONSOLE_HOST", "security": "tls",
		"user": "alerts", "secret": "mail-made-up", "from": "maxsync@example.com", "to": ["data@example.com"]}`)
}

func (r *recording) addPeople() {
	for _, role := range []string{"viewer", "editor"} {
		link := r.call("POST /invitations", fmt.Sprintf(`{"role": %q}`, role))
		r.submit(link["path"].(string), url.Values{"login": {role}, "password": {upgrade.Password}})
	}
	// The database holds only a hash of the token, so the secret that the test needs is kept as a note.
	token := r.call("POST /tokens", `{"name": "metrics", "role": "viewer"}`)
	r.call("POST /invitations", fmt.Sprintf(`{"role": "admin", "note": %q}`, token["secret"]))
}

func (r *recording) runJobs() {
	r.write("exports/prices/1.csv", "id,price\n1,9.90\n2,unknown\n")
	r.call("DELETE /migrations/sample-shop", "")
	r.call("POST /apply", jobs)
	r.call("POST /import", fmt.Sprintf(`{"files": [{"name": "imported.json", "text": %s}]}`, must(json.Marshal(dataxJob))))
	r.call("POST /migrations/shop-logs/runs", "{}")
	for _, job := range []string{"carts", "prices", "strict-prices", "busy-users"} {
		r.call("POST /jobs/"+job+"/runs", "{}")
	}
	r.waitForRuns()
	r.write("exports/prices/2.csv", "id,price,currency\n3,1.50,CNY\n")
	r.call("POST /jobs/prices/runs", "{}")
	r.call("POST /jobs/sample-users/runs", `{"task": "verify"}`)
	r.call("POST /jobs/carts/pause", "")
	r.waitForRuns()
}

func (r *recording) arrangeCatalog() {
	r.call("POST /catalog/file", `{"path": "财务/a\\/b", "tables": ["sample_payments"]}`)
	r.call("POST /catalog/rules", `{"path": "财务", "pattern": "*_prices"}`)
	r.call("PUT /catalog/tables/sample_orders", `{"owner": "Finance", "description": "One row an order.", "tags": ["core", "日报"]}`)
	r.call("PUT /catalog/tables/sample_orders/favourite", "")
	r.call(fmt.Sprintf("GET /queries/%v?wait=25", r.call("POST /queries", `{"sql": "SELECT 1"}`)["id"]), "")
	until(func() bool { return r.call("GET /catalog/tables/ods_prices", "")["pending"] == nil })
}

// leaveWorkUndone leaves a draft, a file that is not loaded, a run that is reading and one that waits for it.
func (r *recording) leaveWorkUndone() {
	r.submit("/new/migration", url.Values{"name": {"drafted"}, "source.connection": {"mongo"}, "target.connection": {"sandbox"}})
	r.call("POST /uploads?name=later.csv", "id\n1\n")
	backfill := r.call("POST /jobs/slow/backfills", `{"from": "20240309", "to": "20240310"}`)
	until(func() bool {
		return r.call(fmt.Sprint("GET /runs?status=running&backfill=", backfill["id"]), "")["total"] == 1.0
	})
}
