package alert

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"time"

	"github.com/maxsync/maxsync/fault"
)

const (
	sendTimeout    = 20 * time.Second
	maxDetailRunes = 300
)

// Sender delivers messages. Its zero value is ready for use.
type Sender struct {
	// Now is the clock for the timestamps in signatures. It defaults to time.Now.
	Now func() time.Time
	// MailTLS replaces the default settings of a connection to a mail server.
	MailTLS *tls.Config
}

// refusal is the error for a response in which a server rejected a message.
type refusal struct {
	// kind is Login, TooMany or Transient.
	kind  fault.Kind
	words string
}

func (r refusal) Error() string { return r.words }

// Send delivers a message to an address, which must be valid. The fault that it returns never quotes the address's secrets.
func (s Sender) Send(ctx context.Context, kind Kind, to Address, message Message) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	if s.Now == nil {
		s.Now = time.Now
	}
	var err error
	if kind == Email {
		err = s.mail(ctx, to, message)
	} else {
		err = s.post(ctx, kind, to, message)
	}
	if err == nil {
		return nil
	}
	problem := fault.New(fault.Network, "The alert could not be sent to %s.", to.Host()).
		WithFix("An admin should check the channel's settings, and that this machine can reach it.")
	switch refused, _ := errors.AsType[refusal](err); refused.kind {
	case fault.Login:
		problem = fault.New(fault.Login, "%s refused the alert.", to.Host()).
			WithFix("An admin should check the channel's address and secret. If the robot wants a keyword, make it MaxSync.")
	case fault.TooMany:
		problem = fault.New(fault.TooMany, "%s has had too many messages lately, so it refused this one.", to.Host()).
			WithFix("That passes by itself. If other programs use the same robot, give MaxSync one of its own.")
	case fault.Transient:
		problem = fault.New(fault.Transient, "%s had a fault of its own, and did not take the alert.", to.Host())
	}
	detail := []rune(to.hide(cmp.Or(context.Cause(ctx), err).Error()))
	problem.Detail = string(detail[:min(len(detail), maxDetailRunes)])
	return problem
}
