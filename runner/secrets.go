package runner

import (
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// secrets are taken out of all that a run stores. The engine writes none itself, but it quotes servers and drivers.
type secrets []string

// shortestHidden keeps a password such as "1" from blotting out, and so giving itself away in, every number of a log.
const shortestHidden = 6

func secretsOf(connections ...spec.Connection) secrets {
	var found secrets
	for _, c := range connections {
		for _, credential := range c.Credentials() {
			if secret := *credential.Value; credential.Secret && len(secret) >= shortestHidden && secret != c.User && secret != c.Database {
				found = append(found, secret)
			}
		}
	}
	return found
}

func (s secrets) hideIn(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return models.Storable(text)
}

// hide changes only a sentence's values, so that it can still be translated.
func (s secrets) hide(text i18n.Text) i18n.Text {
	return text.WithValues(s.hideIn)
}

func (s secrets) hideAll(texts []i18n.Text) []i18n.Text {
	var hidden []i18n.Text
	for _, text := range texts {
		hidden = append(hidden, s.hide(text))
	}
	return hidden
}

func (s secrets) hideFault(problem *fault.Error) *fault.Error {
	hidden := &fault.Error{Kind: problem.Kind, Code: problem.Code, Message: s.hide(problem.Message), Fix: s.hide(problem.Fix), Detail: s.hideIn(problem.Detail)}
	for _, field := range problem.Fields {
		hidden.Fields = append(hidden.Fields, fault.Field{Path: field.Path, Message: s.hide(field.Message)})
	}
	return hidden
}
