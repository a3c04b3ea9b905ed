package api

import (
	"io"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/maxsync/maxsync/app/intakes"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/intake"
)

// IntakePath is the route that receives events. It is the only route that accepts an intake's own secret.
const IntakePath = "/intake/:name/:tag"

const (
	idempotencyKey = "Idempotency-Key"
	inletKey       = "inlet"
)

// rawEvents is the input of the route whose body is events.
type rawEvents struct{}

// SecretRequest asks for an intake's secret.
type SecretRequest struct {
	// Renew replaces the secret, so senders that have the old secret are refused.
	Renew bool `json:"renew,omitempty"`
}

// AuthenticateSender replaces Authenticate on IntakePath. It also accepts the secret as a Basic password, because older log
// shippers cannot send a bearer token.
func AuthenticateSender(c *gin.Context, a *services.Set) {
	_, secret, isBasic := c.Request.BasicAuth()
	if scheme, token, _ := strings.Cut(c.GetHeader("Authorization"), " "); !isBasic && strings.EqualFold(scheme, "Bearer") {
		secret = strings.TrimSpace(token)
	}
	inlet, err := a.Intakes().Admit(c.Request.Context(), c.Param("name"), secret)
	if err != nil {
		Fail(c, err)
		return
	}
	c.Set(inletKey, inlet)
}

func pushEvents(c call, _ rawEvents) (intake.Receipt, error) {
	request := c.gin.Request
	receipt, err := c.gin.MustGet(inletKey).(intake.Inlet).Receive(c, intake.Post{
		Tag: c.gin.Param("tag"), IdempotencyKey: request.Header.Get(idempotencyKey), ContentType: request.Header.Get("Content-Type"),
		ContentEncoding: request.Header.Get("Content-Encoding"), Length: request.ContentLength, Body: request.Body,
	})
	if fault.IsTransient(err) {
		c.gin.Header("Retry-After", "10")
	}
	return receipt, err
}

func rejectedEvents(job string, write func(io.Writer) error) download {
	return download{filename: job + ".rejected.jsonl", contentType: "application/x-ndjson", write: write}
}

// SendRejectedEvents streams a job's rejected events to a browser, in the same format as the API.
func SendRejectedEvents(c *gin.Context, job string, write func(io.Writer) error) {
	rejectedEvents(job, write).send(c)
}

func init() {
	handle("POST "+IntakePath, "pushEvents", "Store events, sent as JSON Lines, a JSON array or lines of text", pushEvents)
	handle("GET /connections/:name/intake", "getIntake", "Say what an intake's spool holds", func(c call, _ none) (intakes.Status, error) {
		return c.Intakes().Status(c, c.name)
	})
	handle("GET /connections/:name/intake/events", "listLatestEvents", "List the latest events in an intake's spool",
		func(c call, _ none) (List[intakes.LatestEvent], error) { return listOf(c.Intakes().Latest(c, c.name)) })
	handle("POST /connections/:name/intake/secret", "getIntakeSecret", "Get or replace an intake's secret, with configurations for senders",
		func(c call, in SecretRequest) (intakes.Senders, error) {
			secret, err := c.Intakes().Secret(c, c.name, in.Renew)
			if err != nil {
				return intakes.Senders{}, err
			}
			return c.Intakes().Senders(c, c.name, secret)
		})
	handle("GET /jobs/:name/rejected-events", "downloadRejectedEvents", "Download the events that a job has rejected, as JSON Lines",
		func(c call, _ none) (download, error) {
			write, err := c.Intakes().Rejected(c, c.name)
			return rejectedEvents(c.name, write), err
		})
}
