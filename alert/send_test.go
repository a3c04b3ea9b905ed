package alert

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const token = "token-marker"

var (
	sender = Sender{Now: func() time.Time { return time.Unix(1599360473, 0) }}
	trial  = Message{Events: []Event{{Topic: Test}}}
)

// receiver is an HTTP server that gives every request the same response, and keeps the last request.
type receiver struct {
	*httptest.Server
	request *http.Request
	body    string
}

func newReceiver(t *testing.T, status int, answer string) *receiver {
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.request, r.body = request, string(body)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, answer)
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) address(secret string) Address {
	return Address{URL: r.URL + "/send?access_token=" + token, Secret: secret}
}

// The expected signatures were computed with openssl, following each service's documentation.
func TestEachKindGetsItsFormatAndSignature(t *testing.T) {
	const text = `"[MaxSync] This is a test. Alerts will arrive here."`
	for _, c := range []struct {
		kind                                   Kind
		secret, answer, query, body, signature string
	}{
		{
			DingTalk, "secret", `{"errcode":0}`,
			"&sign=h%2F3f4uEADBeKkVuXX2NS1pXSEqARbYb1RV0kmXPBfn0%3D&timestamp=1599360473000",
			`{"msgtype":"text","text":{"content":` + text + `}}`, "",
		},
		{DingTalk, "", `{"errcode":0}`, "", `{"msgtype":"text","text":{"content":` + text + `}}`, ""},
		{WeCom, "", `{"errcode":0}`, "", `{"msgtype":"text","text":{"content":` + text + `}}`, ""},
		{
			Feishu, "secret", `{"code":0}`, "",
			`{"content":{"text":` + text + `},"msg_type":"text",` +
				`"sign":"q4jswNiMy51J5JuQV566yJat0/lQ/c+22kINzUgKsGU=","timestamp":"1599360473"}`,
			"",
		},
		{
			Webhook, "secret", "", "", `{"events":[{"id":0,"topic":"test"}],"subject":` + text + `,"text":` + text + `}`,
			"sha256=b2f9967b76d9f94b5a7d828eead85c71bc60ed33768b6ec42d20c1edb8b6b821",
		},
	} {
		r := newReceiver(t, http.StatusOK, c.answer)
		require.NoError(t, sender.Send(t.Context(), c.kind, r.address(c.secret), trial))
		require.Equal(t, "access_token="+token+c.query, r.request.URL.RawQuery, c.kind)
		require.Equal(t, c.body+"\n", r.body)
		require.Equal(t, c.signature, r.request.Header.Get("X-MaxSync-Signature"))
	}
}

func TestOnlyARefusalIsBlamedOnTheSecret(t *testing.T) {
	for _, c := range []struct {
		kind   Kind
		status int
		answer string
		want   fault.Kind
	}{
		{DingTalk, 200, `{"errcode":130101,"errmsg":"send too fast, exceed 20 times per minute"}`, fault.TooMany},
		{WeCom, 200, `{"errcode":45009,"errmsg":"api freq out of limit"}`, fault.TooMany},
		{Feishu, 200, `{"code":11232,"msg":"frequency limited"}`, fault.TooMany},
		{Feishu, 429, `{"code":9499,"msg":"too many request"}`, fault.TooMany},
		{Webhook, 429, "", fault.TooMany},
		{Webhook, 503, "", fault.Transient},
		{DingTalk, 200, `{"errcode":310000,"errmsg":"sign not match"}`, fault.Login},
	} {
		problem := fault.From(sender.Send(t.Context(), c.kind, newReceiver(t, c.status, c.answer).address("s"), trial))
		require.Equal(t, c.want, problem.Kind, c)
		require.Equal(t, c.want == fault.Login, strings.Contains(problem.Fix.String(), "secret"), c)
	}
}

func TestARefusalIsReportedWithoutSecrets(t *testing.T) {
	for _, c := range []struct {
		kind         Kind
		status       int
		answer, want string
	}{
		{DingTalk, 200, `{"errcode":310000,"errmsg":"sign not match"}`, "310000 sign not match"},
		{WeCom, 200, `{"errcode":93000,"errmsg":"invalid key ` + token + ` or secret-marker"}`, "93000 invalid key *** or ***"},
		{Feishu, 200, `{"code":19021,"msg":"sign match fail"}`, "19021 sign match fail"},
		{Feishu, 400, `{"code":9499,"msg":"Bad Request"}`, "9499 Bad Request"},
		{DingTalk, 200, `<html>a proxy's page</html>`, "HTTP 200, text/html"},
		{Webhook, 500, token, "HTTP 500"},
		{Webhook, 307, "", "HTTP 307"},
	} {
		r := newReceiver(t, c.status, c.answer)
		err := sender.Send(t.Context(), c.kind, r.address("secret-marker"), trial)
		require.ErrorContains(t, err, c.want)
		require.NotContains(t, err.Error(), "marker")
		require.Equal(t, "/send", r.request.URL.Path)
	}
	r := newReceiver(t, 200, "")
	r.Close()
	err := sender.Send(t.Context(), DingTalk, r.address("secret-marker"), trial)
	require.True(t, fault.Is(err, fault.Network))
	require.NotRegexp(t, "marker|sign=", err.Error())
}

func TestHundredsOfFailuresMakeAShortMessage(t *testing.T) {
	message := Message{Console: "https://maxsync.example.com", Events: []Event{{Topic: Recovery, Job: "users", BusinessDate: "20240310"}}}
	for n := range 300 {
		message.Events = append(message.Events, Event{
			Topic: Failure, Job: fmt.Sprintf("t%03d", n), BusinessDate: "20240310",
			Cause: i18n.New("There is no job named %s.", n),
		})
	}
	require.Equal(t, `[MaxSync] 300 jobs failed · 1 job recovered

Failed (20240310): t000, t001, t002, t003, t004, t005, t006, t007 and 292 more
For example, t000: There is no job named 0.

Recovered (20240310): users

https://maxsync.example.com/`, message.text(wecomLimit))
	message.Lang = i18n.Chinese
	require.Contains(t, message.text(wecomLimit), "300 个任务失败")
}

func TestUsersTextStaysTextAndWithinTheLimits(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		`<at user_id="all">`, "@all", "[a](https://x)", "\r\nBcc: x", "\u202e", "\x00", `"\`, "订单", strings.Repeat("长", 90),
	})
	text := rapid.Map(rapid.SliceOfN(pieces, 1, 6), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		message := Message{Lang: i18n.Chinese}
		for range rapid.IntRange(1, 60).Draw(t, "events") {
			message.Events = append(message.Events, Event{
				Topic: rapid.SampledFrom(Topics).Draw(t, "topic"), Job: text.Draw(t, "job"),
				Cause: i18n.Raw(text.Draw(t, "cause")),
			})
		}
		short := message.text(wecomLimit)
		require.LessOrEqual(t, len(short), 2048)
		require.True(t, utf8.ValidString(short))
		require.NotRegexp(t, "[<>@\r\x00\u202e]|\\]\\(|://|\nBcc", short)
		body, err := json.Marshal(sender.payload(Feishu, "secret", message))
		require.NoError(t, err)
		require.Less(t, len(body), 20_000)
	})
}

// mailbox records one session of a test mail server.
type mailbox struct {
	login   string
	to      []string
	letters chan string
}

func (*mailbox) Reset()                               {}
func (*mailbox) Logout() error                        { return nil }
func (*mailbox) Mail(string, *smtp.MailOptions) error { return nil }
func (*mailbox) AuthMechanisms() []string             { return []string{sasl.Plain} }

func (m *mailbox) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if m.login = user; password != "right-marker" {
			return fmt.Errorf("%s is wrong", password)
		}
		return nil
	}), nil
}

func (m *mailbox) Rcpt(to string, _ *smtp.RcptOptions) error {
	m.to = append(m.to, to)
	return nil
}

func (m *mailbox) Data(letter io.Reader) error {
	whole, err := io.ReadAll(letter)
	m.letters <- string(whole)
	return err
}

func newMailServer(t *testing.T, security Security) (*mailbox, Sender, Address) {
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	trusting := donor.Client().Transport.(*http.Transport).TLSClientConfig
	trusting.ServerName = "127.0.0.1"
	box := &mailbox{letters: make(chan string, 1)}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return box, nil }))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	switch security {
	case StartTLS:
		server.TLSConfig = donor.TLS
	case ImplicitTLS:
		listener = tls.NewListener(listener, donor.TLS)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	address := Address{
		Server: listener.Addr().String(), Security: security, From: "maxsync@example.com",
		To: []string{"a@example.com", "b@example.com"},
	}
	if security != NoTLS {
		address.User, address.Secret = "robot", "right-marker"
	}
	return box, Sender{MailTLS: trusting}, address
}

func TestMailArrives(t *testing.T) {
	for _, security := range []Security{StartTLS, ImplicitTLS, NoTLS} {
		box, sender, address := newMailServer(t, security)
		message := Message{Lang: i18n.Chinese, Events: []Event{{Topic: Failure, Job: "订单\r\nBcc: c@example.com", BusinessDate: "20240310"}}}
		require.NoError(t, address.Validate(Email))
		require.NoError(t, sender.Send(t.Context(), Email, address, message))
		letter, err := mail.ReadMessage(strings.NewReader(<-box.letters))
		require.NoError(t, err)
		subject, _ := new(mime.WordDecoder).DecodeHeader(letter.Header.Get("Subject"))
		body, _ := io.ReadAll(quotedprintable.NewReader(letter.Body))
		require.Equal(t, "[MaxSync] 1 个任务失败", subject)
		require.Contains(t, string(body), "订单  Bcc: c＠example.com")
		require.Equal(t, address.To, box.to)
		require.Equal(t, address.User, box.login)
	}
}

func TestAMailPasswordGoesOnlyToATrustedServer(t *testing.T) {
	box, trusting, address := newMailServer(t, StartTLS)
	require.ErrorContains(t, Sender{}.Send(t.Context(), Email, address, trial), "certificate")
	require.Empty(t, box.login)
	address.Secret = "wrong-marker"
	require.ErrorContains(t, trusting.Send(t.Context(), Email, address, trial), "*** is wrong")

	_, _, plain := newMailServer(t, NoTLS)
	address.Server = plain.Server
	require.ErrorContains(t, trusting.Send(t.Context(), Email, address, trial), "STARTTLS")
}

func TestBadAddressesAreRefusedAtTheirField(t *testing.T) {
	mailTo := func(to string) Address {
		return Address{Server: "mail.example.com:25", From: "a@example.com", To: []string{to}}
	}
	for _, c := range []struct {
		kind    Kind
		address Address
		field   string
	}{
		{"pager", Address{}, "kind"},
		{Webhook, Address{URL: "ftp://example.com/marker"}, "url"},
		{Feishu, Address{URL: "example.com/marker"}, "url"},
		{WeCom, Address{URL: "https://example.com", Secret: "marker"}, "secret"},
		{Email, Address{Server: "mail.example.com"}, "server"},
		{Email, Address{Server: "mail.example.com:25", Security: NoTLS, User: "marker"}, "security"},
		{Email, mailTo("marker@example.com\r\nBcc: c@example.com"), "to"},
	} {
		problem := fault.From(c.address.Validate(c.kind))
		require.Equal(t, c.field, problem.Fields[0].Path)
		require.NotContains(t, problem.Error(), "marker")
	}
}

func TestASavedSecretStaysWithItsAddress(t *testing.T) {
	robot := Address{URL: "https://example.com/a", Secret: "s"}
	kept, err := Address{}.Keeping(robot)
	require.NoError(t, err)
	require.Equal(t, robot, kept)
	kept, err = Address{URL: "https://example.com/b"}.Keeping(robot)
	require.NoError(t, err)
	require.Equal(t, robot.Secret, kept.Secret)
	_, err = Address{URL: "https://other.example.com/b"}.Keeping(robot)
	require.ErrorContains(t, err, "enter this again")
	_, err = Address{Server: "other.example.com:587", User: "u"}.Keeping(Address{Server: "mail.example.com:587", User: "u", Secret: "s"})
	require.ErrorContains(t, err, "enter this again")
}

func TestEachRobotMentionsOwnersInItsOwnWay(t *testing.T) {
	events := []Event{
		{Topic: Failure, Job: "a", Owner: "li"}, {Topic: Lateness, Job: "b", Owner: "wu"},
		{Topic: Recovery, Job: "c", Owner: "he"},
	}
	ids := Mentions{"li": "13800000000", "wu": "wu01", "he": "well"}
	for _, c := range []struct {
		kind     Kind
		mentions Mentions
		want     []string
	}{
		{DingTalk, ids, []string{`"at":{"atMobiles":["13800000000"],"atUserIds":["wu01"]}`, `\n@13800000000 @wu01"`}},
		{WeCom, ids, []string{`"mentioned_list":["wu01"],"mentioned_mobile_list":["13800000000"]`}},
		{Feishu, Mentions{"li": "ou_1", "he": "ou_well"}, []string{`\n<at user_id=\"ou_1\"></at>"`}},
		{Webhook, nil, []string{`"job":"a","owner":"li"`}},
	} {
		require.NoError(t, c.mentions.Validate(c.kind))
		r := newReceiver(t, http.StatusOK, `{"errcode":0,"code":0}`)
		require.NoError(t, sender.Send(t.Context(), c.kind, r.address(""), Message{Events: events, Mentions: c.mentions}))
		for _, want := range append(c.want, `Owner: li`) {
			require.Contains(t, r.body, want)
		}
		require.NotContains(t, r.body, "well", "a recovery calls for nobody")
	}
	for _, kind := range Kinds {
		require.Error(t, Mentions{"li": "@all"}.Validate(kind), kind)
	}
}
