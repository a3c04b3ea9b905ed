package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/gin-gonic/gin"
	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/intake"
	"github.com/maxsync/maxsync/manual"
)

// Failure is the body of every answer that is not a success.
type Failure struct {
	Error *fault.Error `json:"error"`
	// Manual is the path of the page of the manual that helps with the error, if there is such a page.
	Manual string `json:"manual,omitempty"`
}

// Marshal writes a value as the API does: every sentence is a plain string in one language, and no list is null.
func Marshal(value any, lang i18n.Lang) ([]byte, error) {
	translate := jsonv2.MarshalToFunc(func(encoder *jsontext.Encoder, text i18n.Text) error {
		return encoder.WriteToken(jsontext.String(text.In(lang)))
	})
	return jsonv2.Marshal(value, jsonv1.DefaultOptionsV1(), jsonv2.WithMarshalers(translate),
		jsonv2.FormatNilSliceAsNull(false), jsonv2.FormatNilMapAsNull(false), jsontext.EscapeForHTML(false))
}

func respond(c *gin.Context, status int, value any) {
	body, err := Marshal(value, i18n.LangOf(c.Request.Context()))
	if err != nil {
		Fail(c, err)
		return
	}
	c.Data(status, "application/json; charset=utf-8", append(body, '\n'))
}

// Fail answers with an error, and ends the request.
func Fail(c *gin.Context, err error) {
	problem := app.Shown(c.Request.Context(), err)
	topic := manual.ForError(problem)
	if problem.Kind == fault.Unauthorized {
		topic = manual.Tokens
		c.Header("WWW-Authenticate", "Bearer")
	}
	respond(c, Status(problem), Failure{Error: problem, Manual: topic.URL()})
	c.Abort()
}

var statuses = map[fault.Kind]int{
	fault.Invalid:      http.StatusUnprocessableEntity,
	fault.Data:         http.StatusUnprocessableEntity,
	fault.NotFound:     http.StatusNotFound,
	fault.Conflict:     http.StatusConflict,
	fault.Consent:      http.StatusConflict,
	fault.Unauthorized: http.StatusUnauthorized,
	fault.Forbidden:    http.StatusForbidden,
	fault.TooMany:      http.StatusTooManyRequests,
	fault.Network:      http.StatusBadGateway,
	fault.Login:        http.StatusBadGateway,
	fault.Permission:   http.StatusBadGateway,
	fault.Transient:    http.StatusServiceUnavailable,
}

// Status returns the HTTP status of an error.
func Status(err error) int {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || fault.From(err).Code == intake.TooLarge {
		return http.StatusRequestEntityTooLarge
	}
	if status, ok := statuses[fault.From(err).Kind]; ok {
		return status
	}
	return http.StatusInternalServerError
}

// readJSON fills into from a body that holds one JSON value, or nothing.
func readJSON(body io.Reader, into any) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return errNotJSON().WithCause(err)
	}
	if hasTooManyTokens(data) {
		return fault.New(fault.TooMany, "The body can hold at most %d keys and values.", maxTokens)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if err == nil {
		if _, err = decoder.Token(); err == nil {
			return errNotJSON()
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	if !fault.Is(err, fault.Internal) {
		return err
	}
	return errNotJSON().WithCause(err)
}

// maxTokens limits the memory that decoding a body can take. Three bytes of JSON, "{},", can become a struct of a thousand bytes.
const maxTokens = 200_000

// hasTooManyTokens reports whether a body has more than maxTokens tokens. It returns false for invalid JSON, which the decoder
// reports afterwards.
func hasTooManyTokens(data []byte) bool {
	scanner := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for range maxTokens + 1 {
		if _, err := scanner.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

func errNotJSON() *fault.Error {
	return fault.New(fault.Invalid, "The body is not the JSON that this route takes.")
}
