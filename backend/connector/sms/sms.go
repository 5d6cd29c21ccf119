// Package sms sends verification codes through Aliyun, Tencent Cloud, or an HTTP gateway that an administrator describes with templates. It
// stores nothing and does not retry.
package sms

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
)

// timeout bounds one delivery.
const timeout = 15 * time.Second

// Errors for invalid gateway settings.
var (
	ErrHeaders = fault.Define(fault.Invalid, "bad_headers", "每行一个请求头，格式为“名称: 值”", "Write one header on each line, as Name: value")
	ErrNoCode  = fault.Define(fault.Invalid, "no_placeholder", "地址或请求体中须有 {code} 或 {message}", "The address or the body needs {code} or {message}")
)

// SMSGateway holds the settings of an HTTP service that sends text messages. Its URL, headers and body are templates.
// Without a vendor, an empty URL means that SMS is turned off.
type SMSGateway struct { //nolint:revive // The name is released as a schema name in the OpenAPI description.
	URL     string `json:"url" doc:"Like the headers and the body, it may hold {phone}, {localPhone}, {code}, {message} and {secret}."`
	Headers string `json:"headers" doc:"One on each line. Kept secret."`
	Body    string `json:"body" doc:"JSON, XML or a form. Without one, the request is a GET."`
	Secret  string `json:"secret"`
	Success string `json:"success" doc:"If set, a reply that lacks this text is a failure, whatever its status."`

	Vendor    string `json:"vendor" required:"false" enum:"gateway,aliyun,tencent" doc:"With aliyun or tencent, the fields below and the secret are used in place of the templates."`
	AccessKey string `json:"accessKey" required:"false" doc:"Aliyun's AccessKey ID, or Tencent's SecretId."`
	SignName  string `json:"signName" required:"false"`
	Template  string `json:"template" required:"false" doc:"Of an approved template whose one variable is the code. For Aliyun, it is named code."`
	SDKAppID  string `json:"sdkAppId" required:"false" doc:"For Tencent."`
	Region    string `json:"region" required:"false" doc:"For Tencent. Empty is ap-guangzhou."`
	Endpoint  string `json:"endpoint" maxLength:"2000" required:"false" doc:"Replaces the vendor's own origin."`
}

// On reports whether SMS is configured.
func (g *SMSGateway) On() bool { return g.URL != "" || g.hasVendor() }

// Secrets returns the secret fields by name, and a string that identifies where they are sent. That string includes the
// body template, because a changed template could put the secret into a text message.
func (g *SMSGateway) Secrets() (map[string]*string, string) {
	return map[string]*string{"headers": &g.Headers, "secret": &g.Secret}, strings.Join([]string{g.URL, g.Body, g.Vendor, g.Endpoint}, "\n")
}

var headerShape = regexp.MustCompile(`^\s*([\w-]+)\s*:\s*(.*?)\s*$`)

// Normalize cleans up what an administrator entered, and returns an error that names the first invalid field.
func (g *SMSGateway) Normalize() (err error) {
	if g.hasVendor() {
		return g.normalizeVendor()
	}
	if g.URL = strings.TrimSpace(g.URL); !g.On() {
		return nil
	}
	if _, err := normalize.URL(g.URL, "http", "https"); err != nil {
		return fault.InField("url", err)
	}
	for line := range strings.Lines(g.Headers) {
		if strings.TrimSpace(line) != "" && !headerShape.MatchString(line) {
			return fault.InField("headers", ErrHeaders)
		}
	}
	if all := g.URL + g.Body; !strings.Contains(all, "{code}") && !strings.Contains(all, "{message}") {
		return fault.InField("body", ErrNoCode)
	}
	return nil
}

// Message is one verification code for a phone, and the full text that contains the code.
type Message struct{ Phone, Code, Text string }

// gatewayClient follows no redirect, which would take the secret headers to another address.
var gatewayClient = &http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Send delivers m. If the gateway refuses it, the error quotes the gateway's reply, with the code and the secrets
// masked.
func (g *SMSGateway) Send(ctx context.Context, m Message) error {
	send := g.sendByGateway
	switch g.Vendor {
	case aliyun:
		send = g.sendByAliyun
	case tencent:
		send = g.sendByTencent
	}
	err := send(ctx, m)
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	if err == nil {
		return nil
	}
	words, hidden := err.Error(), []string{m.Code, g.Secret, url.QueryEscape(g.Secret)}
	for name, value := range g.headers {
		if !strings.EqualFold(name, "Content-Type") {
			hidden = append(hidden, value)
		}
	}
	for _, secret := range hidden {
		if secret != "" {
			words = strings.ReplaceAll(words, secret, "***")
		}
	}
	return errors.New(normalize.Truncate(words, 300))
}

func (g *SMSGateway) headers(yield func(name, value string) bool) {
	for line := range strings.Lines(g.Headers) {
		if match := headerShape.FindStringSubmatch(line); match != nil && !yield(match[1], match[2]) {
			return
		}
	}
}

func (g *SMSGateway) request(ctx context.Context, m Message) (*http.Request, error) {
	fill := func(template string, escape func(string) string) string {
		return strings.NewReplacer(
			"{phone}", escape(m.Phone), "{localPhone}", escape(strings.TrimPrefix(m.Phone, "+86")),
			"{code}", escape(m.Code), "{message}", escape(m.Text), "{secret}", escape(g.Secret),
		).Replace(template)
	}
	method, kind, escape := http.MethodPost, "application/x-www-form-urlencoded", url.QueryEscape
	switch body := strings.TrimSpace(g.Body); {
	case body == "":
		method = http.MethodGet
	case body[0] == '{' || body[0] == '[':
		kind, escape = "application/json", insideJSON
	case body[0] == '<':
		kind, escape = "application/xml", html.EscapeString
	}
	request, err := http.NewRequestWithContext(ctx, method, fill(g.URL, url.QueryEscape), strings.NewReader(fill(g.Body, escape)))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", kind)
	for name, value := range g.headers {
		request.Header.Set(name, fill(value, normalize.Line))
	}
	return request, nil
}

// insideJSON escapes text for use between the quotes of a JSON string.
func insideJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}

func (g *SMSGateway) sendByGateway(ctx context.Context, m Message) error {
	request, err := g.request(ctx, m)
	if err != nil {
		return err
	}
	status, reply, err := exchange(request)
	if err == nil && (status/100 != 2 || !strings.Contains(string(reply), g.Success)) {
		return fmt.Errorf("HTTP %d: %s", status, reply)
	}
	return err
}

func exchange(request *http.Request) (status int, reply []byte, err error) {
	response, err := gatewayClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(response.Body, 16<<10))
	return response.StatusCode, reply, err
}
