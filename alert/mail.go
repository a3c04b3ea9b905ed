package alert

import (
	"context"
	"errors"

	"github.com/wneessen/go-mail"
)

const mailLimit = 64 << 10

func (s Sender) mail(ctx context.Context, to Address, message Message) error {
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(letter.From(to.From), letter.To(to.To...), letter.Cc(message.mentioned()...)); err != nil {
		return err
	}
	letter.Subject(message.subject())
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(mail.TypeTextPlain, message.text(mailLimit))

	host, port := to.hostAndPort()
	options := []mail.Option{mail.WithPort(port)}
	switch to.Security {
	case ImplicitTLS:
		options = append(options, mail.WithSSL())
	case NoTLS:
		options = append(options, mail.WithTLSPolicy(mail.NoTLS))
	default:
		options = append(options, mail.WithTLSPolicy(mail.TLSMandatory))
	}
	if s.MailTLS != nil {
		options = append(options, mail.WithTLSConfig(s.MailTLS))
	}
	if to.User != "" {
		options = append(options, mail.WithSMTPAuth(mail.SMTPAuthAutoDiscover), mail.WithUsername(to.User), mail.WithPassword(to.Secret))
	}
	server, err := mail.NewClient(host, options...)
	if err != nil {
		return err
	}
	return server.DialAndSendWithContext(ctx, letter)
}
