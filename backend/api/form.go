package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
)

// takesForms lets a route take its body in either form encoding as well as
// JSON. A form is turned into JSON, so that one schema checks all three.
func takesForms(a *API, op *huma.Operation) {
	// huma fills in the schema of a content type that it finds without one.
	content := &huma.MediaType{}
	op.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{jsonType: content, formType: content, multipartType: content}}
	op.Middlewares = append(op.Middlewares, func(ctx huma.Context, next func(huma.Context)) {
		r, w := humachi.Unwrap(ctx)
		if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == formType || kind == multipartType {
			values, err := readForm(w, r)
			if err != nil {
				a.refuse(w, r, err)
				return
			}
			schema := a.huma.OpenAPI().Components.Schemas.SchemaFromRef(content.Schema.Ref)
			encoded, _ := json.Marshal(fields(values, schema)) // strings, numbers and booleans only
			r.Body = io.NopCloser(bytes.NewReader(encoded))
			r.Header.Set("Content-Type", jsonType)
		}
		next(ctx)
	})
}

func readForm(w http.ResponseWriter, r *http.Request) (url.Values, error) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	err := r.ParseForm()
	if err == nil {
		err = r.ParseMultipartForm(maxBody)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return nil, errParameter.With("detail", "malformed form").Because(err)
	}
	return r.PostForm, nil
}

// fields gives each known field its schema's type. One that does not parse
// stays text, for the schema to refuse by name.
func fields(values url.Values, schema *huma.Schema) map[string]any {
	typed := map[string]any{}
	for name, property := range schema.Properties {
		text := values.Get(name)
		if !values.Has(name) || text == "" && property.Type != huma.TypeString {
			continue
		}
		typed[name] = text
		if number, err := strconv.ParseInt(text, 10, 64); err == nil && property.Type == huma.TypeInteger {
			typed[name] = number
		}
		if flag, err := strconv.ParseBool(text); err == nil && property.Type == huma.TypeBoolean {
			typed[name] = flag
		}
	}
	return typed
}
