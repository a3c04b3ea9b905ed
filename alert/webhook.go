package alert

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/maxsync/maxsync/fault"
)

const (
	// wecomLimit is WeCom's limit on the bytes of a message's text.
	wecomLimit = 2048
	// textLimit stays within DingTalk's and Feishu's 20,000 bytes for a whole request, even if JSON escapes every byte.
	textLimit      = 8000
	maxAnswerBytes = 64 << 10
)

// client follows no redirect, so that a token or signature is sent only to the address that an admin entered.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

type object = map[string]any

func (s Sender) post(ctx context.Context, kind Kind, to Address, message Message) error {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(s.payload(kind, to.Secret, message)); err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, &body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	if to.Secret != "" {
		s.sign(request, kind, to.Secret, body.String())
	}
	response, err := client.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err // url.Error would quote the URL, which holds the token
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	return checkResponse(kind, response)
}

func mac(key, text string) []byte {
	hash := hmac.New(sha256.New, []byte(key))
	hash.Write([]byte(text))
	return hash.Sum(nil)
}

func (s Sender) payload(kind Kind, secret string, message Message) object {
	switch kind {
	case DingTalk:
		// DingTalk requires each mention both in the "at" list and in the text.
		payload := object{"msgtype": "text", "text": object{"content": message.textWithMentions("@%s")}}
		if at := message.addMentions(object{}, "atMobiles", "atUserIds"); len(at) > 0 {
			payload["at"] = at
		}
		return payload
	case WeCom:
		text := object{"content": message.text(wecomLimit)}
		return object{"msgtype": "text", "text": message.addMentions(text, "mentioned_mobile_list", "mentioned_list")}
	case Feishu:
		payload := object{"msg_type": "text", "content": object{"text": message.textWithMentions(`<at user_id="%s"></at>`)}}
		if secret != "" {
			// Feishu's signature is the HMAC of an empty message, with the timestamp and the secret as the key.
			seconds := strconv.FormatInt(s.Now().Unix(), 10)
			payload["timestamp"], payload["sign"] = seconds, base64.StdEncoding.EncodeToString(mac(seconds+"\n"+secret, ""))
		}
		return payload
	}
	type translated struct {
		Event
		Cause string `json:"cause,omitempty"`
	}
	events := make([]translated, len(message.Events))
	for i, event := range message.Events {
		events[i] = translated{event, event.Cause.In(message.Lang)}
	}
	return object{"subject": message.subject(), "text": message.text(textLimit), "events": events}
}

// sign adds the signature that DingTalk takes in the URL, and a webhook in a header. Feishu's signature is part of the payload.
func (s Sender) sign(request *http.Request, kind Kind, secret, body string) {
	switch kind {
	case DingTalk:
		millis, query := strconv.FormatInt(s.Now().UnixMilli(), 10), request.URL.Query()
		query.Set("timestamp", millis)
		query.Set("sign", base64.StdEncoding.EncodeToString(mac(secret, millis+"\n"+secret)))
		request.URL.RawQuery = query.Encode()
	case Webhook:
		seconds := strconv.FormatInt(s.Now().Unix(), 10)
		request.Header.Set("X-MaxSync-Timestamp", seconds)
		request.Header.Set("X-MaxSync-Signature", fmt.Sprintf("sha256=%x", mac(secret, seconds+"."+body)))
	}
}

// checkResponse returns a refusal if the message was not accepted. The chat robots refuse with HTTP status 200 and an error code
// in the body.
func checkResponse(kind Kind, response *http.Response) error {
	var answer struct {
		ErrCode, Code *int
		ErrMsg, Msg   string
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer)
	code := answer.ErrCode
	if kind == Feishu {
		code = answer.Code
	}
	lacksRobotCode := kind != Webhook && code == nil
	throttled := code != nil && slices.Contains(throttleCodes[kind], *code)
	refused := refusal{kind: fault.Login}
	switch {
	case kind != Webhook && code != nil && *code != 0:
		refused.words = fmt.Sprintf("%d %s", *code, cmp.Or(answer.ErrMsg, answer.Msg))
	case response.StatusCode/100 != 2 || lacksRobotCode:
		refused.words = fmt.Sprintf("HTTP %d, %s", response.StatusCode, response.Header.Get("Content-Type"))
	default:
		return nil
	}
	switch {
	case response.StatusCode == http.StatusTooManyRequests || throttled:
		refused.kind = fault.TooMany
	case response.StatusCode >= http.StatusInternalServerError:
		refused.kind = fault.Transient
	}
	return refused
}

// throttleCodes are the error codes with which each robot refuses a sender that is over its rate limit.
var throttleCodes = map[Kind][]int{DingTalk: {130101, 410100}, WeCom: {45009}, Feishu: {11232}}
