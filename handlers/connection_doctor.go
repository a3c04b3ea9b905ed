package handlers

import (
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/views"
)

func (r request) examinationPage() error {
	connection, err := r.app.Connections().Get(r.ctx(), r.Param("name"))
	if err != nil {
		return err
	}
	found, err := r.app.Connections().Examination(r.ctx(), connection.Name, 0)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	return r.render(views.ExaminationPage(connection.Name, found))
}

func (r request) startExamination() error {
	if err := r.app.Connections().StartExamination(r.ctx(), r.Param("name")); err != nil {
		return err
	}
	return r.goTo(views.ConnectionURL(r.Param("name"), "doctor"))
}

func (r request) downloadExamination() error {
	found, err := r.app.Connections().Examination(r.ctx(), r.Param("name"), 0)
	if err != nil {
		return err
	}
	return r.sendFile(found.Connection+"-doctor.txt", "text/plain; charset=utf-8", []byte(found.Text(i18n.LangOf(r.ctx()))))
}
