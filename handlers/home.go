package handlers

import (
	"slices"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

// homePage shows the overview, or the setup guide if there has been no run yet.
func (r request) homePage() error {
	begun, err := r.app.Runs().Exist(r.ctx())
	if err != nil {
		return err
	}
	if begun {
		return r.overviewPage()
	}
	setup, err := r.setup()
	if err != nil {
		return err
	}
	return r.render(views.WelcomePage(setup))
}

func (r request) setup() (views.Setup, error) {
	connections, err := r.app.Connections().All(r.ctx())
	if err != nil {
		return views.Setup{}, err
	}
	sources, targets := connectionOptions(connections)
	jobs, err := r.app.Jobs().List(r.ctx(), app.JobQuery{Query: app.Query{Size: 1}})
	setup := views.Setup{HasSource: len(sources) > 0, HasTarget: len(targets) > 0, HasJob: jobs.Total > 0}
	workingSources, workingTargets := connectionOptions(slices.DeleteFunc(connections, models.Connection.Failing))
	if setup.HasSource && len(workingSources) == 0 {
		setup.FailingSource = sources[0].Value
	}
	if setup.HasTarget && len(workingTargets) == 0 {
		setup.FailingTarget = targets[0].Value
	}
	return setup, err
}
