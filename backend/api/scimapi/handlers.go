// Package scimapi serves SCIM 2.0. SCIM has its own replies, errors and description, so its routes are outside the REST API.
package scimapi

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/model/account"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/scim"
)

const maxBody = 1 << 20

// Handlers serves everything under [scim.Root].
type Handlers struct {
	Router *rest.Router
	SCIM   *scim.Service
}

// Register adds the routes.
func (h *Handlers) Register() { h.Router.MountForeign(scim.Root, http.HandlerFunc(h.serve)) }

// A call is one request from an administrator's API token.
type call struct {
	*scim.Service
	w  http.ResponseWriter
	r  *http.Request
	by workflow.Caller
}

func (h *Handlers) serve(w http.ResponseWriter, r *http.Request) {
	by, err := h.caller(r)
	if err == nil {
		err = call{h.SCIM, w, r, by}.route()
	}
	if err != nil {
		h.Router.LogIfInternal(r, err)
		refuse(w, r, err)
	}
}

func (h *Handlers) caller(r *http.Request) (workflow.Caller, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	identity, err := h.Router.Identify(r, strings.TrimSpace(token), rest.Admins)
	if err != nil && fault.From(err).Code == fault.Internal {
		return workflow.Caller{}, err
	} else if err != nil || !strings.EqualFold(scheme, "Bearer") || identity.Session.LoginType != account.LoginToken {
		return workflow.Caller{}, errToken
	}
	return workflow.Caller{
		User: identity.User, Address: rest.ClientAddress(r), Origin: h.Router.Origin(r), Language: rest.LanguageOf(r), Now: time.Now(),
	}, nil
}

func (c call) route() error {
	path := strings.Trim(strings.TrimPrefix(c.r.URL.Path, scim.Root), "/")
	switch endpoint, id, _ := strings.Cut(path, "/"); endpoint {
	case "Users":
		return c.resources(scim.Users, id)
	case "Groups":
		return c.resources(scim.Groups, id)
	case "", ".search":
		return c.search(endpoint, scim.Users, scim.Groups)
	case "ServiceProviderConfig", "ResourceTypes", "Schemas":
		return c.describe(path)
	}
	return scim.ErrNotFound
}

func (c call) resources(kind *scim.Kind, id string) error {
	switch method := c.r.Method; {
	case id == "" && method == http.MethodPost:
		return c.create(kind)
	case id == "" || id == ".search":
		return c.search(id, kind)
	case method == http.MethodGet:
		return c.get(kind, id)
	case method == http.MethodPut:
		return c.replace(kind, id)
	case method == http.MethodPatch:
		return c.patch(kind, id)
	case method == http.MethodDelete:
		return c.noContent(c.Delete(c.by, kind, id))
	}
	return errMethod
}

func (c call) get(kind *scim.Kind, id string) error {
	resource, err := c.Get(c.by, kind, id, selection(c.r.URL.Query()))
	if err == nil {
		reply(c.w, http.StatusOK, resource)
	}
	return err
}

func (c call) create(kind *scim.Kind) error {
	var sent scim.Resource
	if err := c.read(&sent); err != nil {
		return err
	}
	created, err := c.Create(c.by, kind, sent)
	if err != nil {
		return err
	}
	id, _ := created["id"].(string)
	c.w.Header().Set("Location", c.by.Origin+scim.Root+kind.Endpoint+"/"+id)
	reply(c.w, http.StatusCreated, created)
	return nil
}

func (c call) replace(kind *scim.Kind, id string) error {
	var sent scim.Resource
	if err := c.read(&sent); err != nil {
		return err
	}
	if err := c.Replace(c.by, kind, id, sent); err != nil {
		return err
	}
	return c.get(kind, id)
}

func (c call) patch(kind *scim.Kind, id string) error {
	var sent struct{ Operations []scim.Operation }
	if err := c.read(&sent); err != nil {
		return err
	}
	err := c.Patch(c.by, kind, id, sent.Operations)
	if err != nil || kind == scim.Groups && !c.r.URL.Query().Has("attributes") { // A group's members may be many thousands.
		return c.noContent(err)
	}
	return c.get(kind, id)
}

// search answers a GET of a list, or a POST to the ".search" below it.
func (c call) search(below string, kinds ...*scim.Kind) (err error) {
	query := scim.Query{StartIndex: 1, Count: scim.MaxResults}
	switch values := c.r.URL.Query(); {
	case below == "" && c.r.Method == http.MethodGet:
		query.Selection, query.Filter = selection(values), values.Get("filter")
		err = errors.Join(number(values, "startIndex", &query.StartIndex), number(values, "count", &query.Count))
	case below != "" && c.r.Method == http.MethodPost:
		err = c.read(&query)
	default:
		err = errMethod
	}
	if err != nil {
		return err
	}
	page, err := c.Search(c.by, query, kinds...)
	if err == nil {
		reply(c.w, http.StatusOK, map[string]any{
			"schemas": []string{messages + "ListResponse"}, "Resources": page.Resources,
			"totalResults": page.Total, "startIndex": max(query.StartIndex, 1), "itemsPerPage": len(page.Resources),
		})
	}
	return err
}

func (c call) read(into any) error {
	body, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, maxBody))
	if errors.As(err, new(*http.MaxBytesError)) {
		return scim.ErrTooLarge
	} else if err != nil || json.Unmarshal(body, into) != nil {
		return scim.ErrSyntax
	}
	return nil
}

func (c call) noContent(err error) error {
	if err == nil {
		c.w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func selection(values url.Values) scim.Selection {
	list := func(name string) []string {
		return strings.FieldsFunc(strings.Join(values[name], ","), func(r rune) bool { return r == ',' })
	}
	return scim.Selection{Attributes: list("attributes"), ExcludedAttributes: list("excludedAttributes")}
}

func number(values url.Values, name string, into *int) (err error) {
	if written := values.Get(name); written != "" {
		if *into, err = strconv.Atoi(written); err != nil {
			return scim.ErrValue.With("name", name)
		}
	}
	return nil
}
