package alert

import (
	"cmp"
	"net"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// Kind is the sort of service that takes a channel's messages.
type Kind string

// The services to which a channel can send alerts.
const (
	DingTalk Kind = "dingtalk"
	WeCom    Kind = "wecom"
	Feishu   Kind = "feishu"
	Email    Kind = "email"
	Webhook  Kind = "webhook"
)

// Kinds lists every kind of channel.
var Kinds = []Kind{DingTalk, WeCom, Feishu, Email, Webhook}

// Security is how a connection to a mail server is encrypted.
type Security string

// The choices of Security. StartTLS is the default.
const (
	StartTLS    Security = "starttls"
	ImplicitTLS Security = "tls"
	NoTLS       Security = "none"
)

// Address is where a channel's messages go.
type Address struct {
	// URL is used by every kind of channel but Email. It is a secret, because it holds the robot's token.
	URL string `json:"url,omitempty"`
	// Secret is the key that signs a request to a robot or webhook, or for Email the password of User.
	Secret string `json:"secret,omitempty"`
	// Server is the mail server, as host:port.
	Server   string   `json:"server,omitempty"`
	Security Security `json:"security,omitempty"`
	User     string   `json:"user,omitempty"`
	From     string   `json:"from,omitempty"`
	To       []string `json:"to,omitempty"`
}

const (
	maxFieldBytes = 2000
	maxRecipients = 100
)

// Validate checks an address for a kind of channel. Its messages never quote the input, which may be secret.
func (a Address) Validate(kind Kind) error {
	var problems fault.Fields
	for _, field := range [][2]string{{"url", a.URL}, {"secret", a.Secret}, {"server", a.Server}, {"user", a.User}, {"from", a.From}} {
		if len(field[1]) > maxFieldBytes {
			problems.Add(field[0], "This can be at most %d bytes long.", maxFieldBytes)
		}
	}
	switch kind {
	case Email:
		a.checkMail(&problems)
	case DingTalk, WeCom, Feishu, Webhook:
		parsed, err := url.Parse(a.URL)
		if err != nil || parsed.Hostname() == "" || !slices.Contains([]string{"https", "http"}, parsed.Scheme) {
			problems.Add("url", "Give the whole address, beginning with https://.")
		}
		if kind == WeCom && a.Secret != "" {
			problems.Add("secret", "WeCom does not sign messages: the key is part of its address. Leave this empty.")
		}
	default:
		problems.Add("kind", "Choose one of: %s.", "dingtalk, wecom, feishu, email, webhook")
	}
	return problems.Err()
}

func (a Address) checkMail(problems *fault.Fields) {
	if host, port := a.hostAndPort(); host == "" || port == 0 {
		problems.Add("server", "Write the server as host:port, such as smtp.example.com:587.")
	}
	switch {
	case a.Security == NoTLS && a.User != "":
		problems.Add("security", "A password is only sent over an encrypted connection.")
	case a.Security != "" && a.Security != StartTLS && a.Security != ImplicitTLS && a.Security != NoTLS:
		problems.Add("security", "Choose one of: %s.", "starttls, tls, none")
	}
	if _, err := mail.ParseAddress(a.From); err != nil {
		problems.Add("from", "Give one e-mail address.")
	}
	valid := len(a.To) > 0 && len(a.To) <= maxRecipients
	for _, to := range a.To {
		_, err := mail.ParseAddress(to)
		valid = valid && err == nil && len(to) <= maxFieldBytes
	}
	if !valid {
		problems.Add("to", "Give 1 to %d e-mail addresses, each on a line of its own.", maxRecipients)
	}
}

// hostAndPort splits Server. It returns a zero value for a part that is not valid.
func (a Address) hostAndPort() (string, int) {
	host, portText, _ := net.SplitHostPort(a.Server)
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return host, 0
	}
	return host, int(port)
}

// Host returns the server's name without the URL's path and token, so it is safe to show.
func (a Address) Host() string {
	if parsed, err := url.Parse(a.URL); err == nil && parsed.Host != "" {
		return parsed.Host
	}
	return a.Server
}

// Keeping fills an edit's empty URL and secret from the saved address. It refuses to keep a secret if the host has changed.
func (a Address) Keeping(saved Address) (Address, error) {
	a.URL = cmp.Or(a.URL, saved.URL)
	mailsWithoutLogin := a.Server != "" && a.User == ""
	switch {
	case a.Secret != "" || saved.Secret == "" || mailsWithoutLogin:
	case !strings.EqualFold(a.Host(), saved.Host()) || !strings.EqualFold(a.Server, saved.Server):
		return a, fault.At("secret", "The address has changed, so enter this again. A saved secret is only sent to the host that it was saved for.")
	default:
		a.Secret = saved.Secret
	}
	return a, nil
}

// hide redacts the address's URL, tokens, secret and e-mail addresses from the text of an error.
func (a Address) hide(text string) string {
	const shortestToken = 6
	isMark := func(r rune) bool { return strings.ContainsRune("/?&=:@#", r) }
	unescaped, _ := url.QueryUnescape(a.URL)
	secrets := []string{a.URL, a.Secret}
	for _, part := range strings.FieldsFunc(strings.ReplaceAll(a.URL+"/"+unescaped, a.Host(), ""), isMark) {
		if len(part) >= shortestToken {
			secrets = append(secrets, part)
		}
	}
	for _, secret := range append(append(secrets, a.User, a.From), a.To...) {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}
