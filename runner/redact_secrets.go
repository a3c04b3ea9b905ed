package runner

import (
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// secrets is the passwords and keys to redact from a run's log and result. The engine never writes a secret itself, but it
// quotes the errors of servers and drivers, which may contain one.
type secrets []string

// shortestHidden is the length of the shortest secret that is redacted. Redacting a password such as "1" would damage every
// number in a log, and so reveal the password.
const shortestHidden = 6

func secretsOf(connections ...spec.Connection) secrets {
	var found secrets
	for _, c := range connections {
		for _, credential := range c.Credentials() {
			secret := *credential.Value
			isPublicName := secret == c.User || secret == c.Database
			if credential.Secret && len(secret) >= shortestHidden && !isPublicName {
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

// hide redacts only the values in a sentence, so that the sentence can still be translated.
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
	hidden := &fault.Error{
		Kind: problem.Kind, Code: problem.Code,
		Message: s.hide(problem.Message), Fix: s.hide(problem.Fix), Detail: s.hideIn(problem.Detail),
	}
	for _, field := range problem.Fields {
		hidden.Fields = append(hidden.Fields, fault.Field{Path: field.Path, Message: s.hide(field.Message)})
	}
	return hidden
}
