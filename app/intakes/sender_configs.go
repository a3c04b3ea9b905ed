package intakes

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
)

// usualForwardPort is the port in the sample configurations when this server does not listen for the Forward protocol.
const usualForwardPort = 24224

// ForwardListener describes the port on which this process accepts Fluentd's Forward protocol.
type ForwardListener struct {
	Port int
	TLS  bool
}

// SetForwardListener records the Forward port, for the sample configurations. Call it before the server answers requests.
func (s Service) SetForwardListener(listener ForwardListener) { *s.forward = listener }

// Senders is sample configurations for the programs that send events to an intake.
type Senders struct {
	// Secret is empty unless the caller asked to see it. The configurations then contain the placeholder SECRET.
	Secret string `json:"secret,omitempty"`
	// Forward is true if this server accepts the Forward protocol, which the Fluentd and FluentBit configurations use.
	Forward   bool   `json:"forward"`
	Curl      string `json:"curl"`
	Fluentd   string `json:"fluentd"`
	FluentBit string `json:"fluent_bit"`
}

const curlExample = `curl %s \
  -H 'Authorization: Bearer %s' \
  -H "Idempotency-Key: $(date +%%s)-$RANDOM" \
  --data-binary '{"user_id": 7, "page": "/cart"}'`

// Fluentd and Fluent Bit both lose events by default: neither waits for an acknowledgement, and Fluent Bit tries only twice.
// These configurations turn on acknowledgements and unlimited retries.
const (
	fluentdExample = `<match web.**>
  @type forward
  require_ack_response true
  compress gzip
  keepalive true%s
  <security>
    self_hostname "#{Socket.gethostname}"
    shared_key %s
  </security>
  <server>
    host %s
    port %d
  </server>
  <buffer>
    @type file
    path /var/log/fluent/maxsync
    chunk_limit_size 8m
    flush_interval 5s
    retry_forever true
    retry_max_interval 1m
  </buffer>
</match>`
	fluentBitExample = `[OUTPUT]
    Name                 forward
    Match                web.*
    Host                 %s
    Port                 %d
    Shared_Key           %s
    Self_Hostname        ${HOSTNAME}
    Require_ack_response true
    Compress             gzip
    Retry_Limit          no_limits%s`
)

// Senders returns the sample configurations for an intake. secret comes from the method Secret, or is empty for a placeholder.
func (s Service) Senders(ctx context.Context, name, secret string) (Senders, error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return Senders{}, err
	}
	saved, err := intakeByName(s.app.DB.Read(ctx), name)
	if err != nil {
		return Senders{}, err
	}
	console, err := s.app.ConsoleURL(ctx)
	if err != nil {
		return Senders{}, err
	}
	address, err := url.Parse(console)
	if err != nil {
		return Senders{}, err
	}
	forward, key := *s.forward, cmp.Or(secret, "SECRET")
	host, port := address.Hostname(), cmp.Or(forward.Port, usualForwardPort)
	var fluentdTLS, fluentBitTLS string
	if forward.TLS {
		fluentdTLS, fluentBitTLS = "\n  transport tls", "\n    tls                  on"
	}
	return Senders{
		Secret: secret, Forward: forward.Port != 0,
		Curl:      fmt.Sprintf(curlExample, address.JoinPath("api/v1/intake", saved.Name, "web.click"), key),
		Fluentd:   fmt.Sprintf(fluentdExample, fluentdTLS, key, host, port),
		FluentBit: fmt.Sprintf(fluentBitExample, host, port, key, fluentBitTLS),
	}, nil
}
