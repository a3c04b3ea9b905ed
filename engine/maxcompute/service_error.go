package maxcompute

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// refusal is an error returned by the service: an HTTP reply that is not 2xx, or the result of a failed statement.
type refusal struct {
	Code      string
	Message   string
	RequestID string `xml:"RequestId"`
	// status is the HTTP status. For a failed statement it is 0, and instance is set instead.
	status   int
	instance string
	// retryAfter is the delay that the Retry-After header asks for.
	retryAfter time.Duration
	// turnedAway is set if the service certainly did not act on the request, so that it is safe to send again.
	turnedAway bool
}

// longestRetryAfter caps the Retry-After header, so that an absurd value cannot stall a run.
const longestRetryAfter = time.Minute

func readRefusal(response *http.Response) *refusal {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	r := &refusal{status: response.StatusCode}
	// Tunnel's errors are JSON and REST's are XML. Any other body, such as a gateway's error page, is ignored.
	if json.Unmarshal(body, r) != nil {
		_ = xml.Unmarshal(body, r)
	}
	r.Message = cmp.Or(r.Message, "HTTP "+response.Status)
	r.RequestID = cmp.Or(r.RequestID, response.Header.Get("x-odps-request-id"))
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		r.retryAfter = min(time.Duration(seconds)*time.Second, longestRetryAfter)
	}
	return r
}

// redact removes secrets that the server has quoted back.
func (r *refusal) redact(secrets ...string) {
	for _, secret := range secrets {
		if secret != "" {
			r.Message = strings.ReplaceAll(r.Message, secret, "***")
		}
	}
}

func (r *refusal) Error() string {
	text := strings.TrimSpace(r.Message)
	if r.Code != "" {
		text = r.Code + ": " + text
	}
	if r.RequestID != "" {
		text += "; request " + r.RequestID
	}
	if r.instance != "" {
		text += "; instance " + r.instance
	}
	return text
}

var odpsCode = regexp.MustCompile(`ODPS-\d{7}`)

// number is the ODPS-nnnnnnn code, if there is one. The service puts it in either field.
func (r *refusal) number() string { return odpsCode.FindString(r.Code + " " + r.Message) }

func (r *refusal) is(codes ...string) bool {
	return slices.Contains(codes, r.Code) || slices.Contains(codes, r.number())
}

func (r *refusal) says(phrases ...string) bool {
	message := strings.ToLower(r.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

func (r *refusal) throttled() bool {
	return r.status == http.StatusTooManyRequests || r.is("FlowExceeded", "SlotExceeded", "QPSExceeded", "Throttling")
}

// refusalOf returns the service's error inside err, or an empty refusal if there is none.
func refusalOf(err error) *refusal {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r
	}
	return &refusal{}
}

func isThrottled(err error) bool { return refusalOf(err).throttled() }

// neverLeft reports whether a request failed before any of it was sent.
func neverLeft(err error) bool {
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	hadNoKeys := err != nil && fault.From(err).Code == noKeys
	if isUntrusted || hadNoKeys {
		return true
	}
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && (failed.Op == "dial" || failed.Op == "proxyconnect")
}

func networkFault(host string, err error) *fault.Error {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fault.New(fault.Network, "The certificate of %s is not trusted.", host).WithCause(err).
			WithFix("Check the %s. For a private cloud, add its certificate authority to this machine.", i18n.Setting("endpoint"))
	}
	if neverLeft(err) {
		return fault.New(fault.Network, "MaxSync cannot reach %s.", host).WithCause(err).
			WithFix("Check the %s and the firewall. A VPC endpoint works only from inside its own region.", i18n.Setting("endpoint"))
	}
	return fault.New(fault.Network, "The connection to %s broke.", host).WithCause(err).
		WithFix("If this goes on, ask your network admin about the route to MaxCompute.")
}

func oddReply(cause error) *fault.Error {
	return fault.New(fault.Transient, "The reply is not what MaxCompute would send.").WithCause(cause).
		WithFix("If this goes on, check the endpoint and any proxy on the way.")
}
