// Package openai calls servers that speak two routes of OpenAI's HTTP API, which nearly every self-hosted model server
// offers: audio transcriptions and chat completions. It has no default address, stores nothing and does not retry.
package openai

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/tlsconfig"
)

const (
	maxURL, maxKey, maxModel = 2000, 2000, 200 // characters
	maxReply                 = 1 << 20         // bytes
	maxQuote                 = 300             // characters of a reply in an error
)

// ModelServer says where a model is served. An empty URL means that it is turned off.
type ModelServer struct {
	URL             string `json:"url" doc:"The part before the route, such as http://127.0.0.1:8000/v1. Empty turns it off."`
	APIKey          string `json:"apiKey"`
	Model           string `json:"model"`
	RootCertificate string `json:"rootCertificate" maxLength:"20000"`
}

// On reports whether the server is configured.
func (m *ModelServer) On() bool { return m.URL != "" }

// Secrets returns the secret fields by name, and a string that identifies where they are sent.
func (m *ModelServer) Secrets() (map[string]*string, string) {
	return map[string]*string{"apiKey": &m.APIKey}, m.URL
}

// normalize cleans up what an administrator entered. They may have pasted the address with its route.
func (m *ModelServer) normalize(route string) (err error) {
	for _, field := range []struct {
		name  string
		value *string
		limit int
	}{{"url", &m.URL, maxURL}, {"apiKey", &m.APIKey, maxKey}, {"model", &m.Model, maxModel}} {
		if *field.value, err = normalize.Optional(*field.value, field.limit); err != nil {
			return fault.InField(field.name, err)
		}
	}
	if m.URL = strings.TrimSuffix(strings.TrimRight(m.URL, "/"), route); !m.On() {
		return nil
	}
	if _, err := normalize.URL(m.URL, "http", "https"); err != nil {
		return fault.InField("url", err)
	}
	_, err = tlsconfig.Client("", m.RootCertificate)
	return err
}

// clients maps a root certificate to its [http.Client], so that connections are reused.
var clients sync.Map

func clientFor(rootCertificate string) (*http.Client, error) {
	if known, ok := clients.Load(rootCertificate); ok {
		return known.(*http.Client), nil
	}
	config, err := tlsconfig.Client("", rootCertificate)
	if err != nil {
		return nil, err
	}
	client := &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Minute},
		// A redirect would take the audio to an address that no administrator has chosen.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	clients.Store(rootCertificate, client)
	return client, nil
}

// A reply is the JSON that a route answers with.
type reply interface {
	// text returns what the model has written, or nil if the reply does not hold that.
	text() *string
}

// post calls a route, and returns the model's text. An error quotes the server's own answer, with the key masked.
func (m *ModelServer) post(ctx context.Context, route, contentType string, body []byte, into reply) (string, error) {
	status, answer, err := m.exchange(ctx, route, contentType, body)
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	if err != nil {
		return "", err
	}
	// whisper.cpp reports its errors with status 200, so the reply must also have the expected shape.
	if status == http.StatusOK && json.Unmarshal(answer, into) == nil && into.text() != nil {
		return *into.text(), nil
	}
	if m.APIKey != "" {
		answer = bytes.ReplaceAll(answer, []byte(m.APIKey), []byte("***"))
	}
	return "", fmt.Errorf("HTTP %d: %s", status, normalize.Truncate(string(answer), maxQuote))
}

func (m *ModelServer) exchange(ctx context.Context, route, contentType string, body []byte) (status int, answer []byte, err error) {
	client, clientErr := clientFor(m.RootCertificate)
	address, addressErr := url.JoinPath(m.URL, route)
	request, requestErr := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err := errors.Join(clientErr, addressErr, requestErr); err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", contentType)
	request.Header["Idempotency-Key"] = nil // net/http then resends the request if an idle connection has just been closed.
	if m.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+m.APIKey)
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	return response.StatusCode, answer, err
}
