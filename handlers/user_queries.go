package handlers

import (
	"net/url"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/sheet"
	"github.com/maxsync/maxsync/views"
)

// queryPageWait is how long a query's page waits for the query to finish, so that a quick query's page opens with its result.
const queryPageWait = 1500 * time.Millisecond

func (r request) drawQuery(box views.QueryBox, problem error) error {
	connections, err := r.app.Connections().All(r.ctx())
	if err != nil {
		return err
	}
	_, box.Connections = connectionOptions(connections)
	if box.Recent, err = r.app.Queries().Recent(r.ctx()); err != nil {
		return err
	}
	return r.renderAfter(problem, views.QueryPage(box))
}

// newQueryPage starts with a SELECT of the table that its URL names, if any.
func (r request) newQueryPage() error {
	values := url.Values{}
	if name := r.Query("table"); name != "" {
		first, err := r.app.Catalog().FirstQuery(r.ctx(), name)
		if err != nil {
			return err
		}
		values = url.Values{"connection": {first.Connection}, "sql": {first.SQL}}
	}
	return r.drawQuery(views.QueryBox{Form: r.formOf(values, nil)}, nil)
}

func (r request) startQuery() error {
	wanted := catalog.QueryRequest{Connection: r.PostForm("connection"), SQL: r.PostForm("sql"), FullScan: r.ticked("full_scan")}
	query, err := r.app.Queries().Start(r.ctx(), wanted)
	if err != nil {
		return r.drawQuery(views.QueryBox{Form: r.form(err)}, err)
	}
	return r.goTo(views.QueryURL(query.ID))
}

func (r request) queryPage() error {
	query, err := r.app.Queries().Get(r.ctx(), r.id(), queryPageWait)
	if query.ID == 0 {
		return err
	}
	values := url.Values{"connection": {query.Connection}, "sql": {query.SQL}, "full_scan": {strconv.FormatBool(query.FullScan)}}
	box := views.QueryBox{Form: r.formOf(values, nil), Query: &query}
	if query.Status == models.Succeeded {
		box.Rows, err = r.app.Queries().Rows(r.ctx(), query.ID, r.listQuery())
	}
	box.Fault = r.shown(err)
	return r.drawQuery(box, err)
}

func (r request) cancelQuery() error {
	if _, err := r.app.Queries().Cancel(r.ctx(), r.id()); err != nil {
		return err
	}
	return r.goTo(views.QueryURL(r.id()))
}

func (r request) downloadQuery() error {
	export, err := r.app.Queries().Download(r.ctx(), r.id(), sheet.Format(r.Query("format")))
	if err == nil {
		api.SendExport(r.Context, export)
	}
	return err
}
