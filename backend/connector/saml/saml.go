// Package saml is the service provider's side of SAML 2.0 sign-in. Requests go out by the redirect binding, and responses
// come back by POST. It accepts only a response to a request of ours, and stores nothing.
package saml

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/crewjam/saml"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
)

// The paths of our own metadata, which is also our entity ID, and of the assertion consumer service.
const (
	MetadataPath = "/saml/metadata"
	ConsumerPath = "/saml/acs"
)

const maxMetadata = 2 << 20 // bytes

// ErrMetadata refuses metadata with which nobody could sign in.
var ErrMetadata = fault.Define(fault.Invalid, "bad_metadata",
	"这不是身份提供方的元数据，或其中没有 HTTP-Redirect 登录地址", "This is no identity provider's metadata, or it has no HTTP-Redirect sign-in address")

// SAMLProvider holds the settings of the identity provider.
type SAMLProvider struct { //nolint:revive // The name is a schema name in the OpenAPI description.
	Enabled        bool   `json:"enabled"`
	MetadataURL    string `json:"metadataUrl" maxLength:"2000" doc:"It is read at each sign-in, so that new certificates are picked up."`
	Metadata       string `json:"metadata" doc:"The XML itself, in place of the URL."`
	EmailAttribute string `json:"emailAttribute" maxLength:"300" doc:"Empty tries the usual names, and then the name ID."`
	NameAttribute  string `json:"nameAttribute" maxLength:"300" doc:"Empty tries the usual names."`
	CreateUsers    bool   `json:"createUsers" doc:"Gives an account to anyone whom the provider signs in."`
}

// Secrets returns nothing, since metadata is public.
func (*SAMLProvider) Secrets() (map[string]*string, string) { return nil, "" }

// Normalize cleans up what an administrator entered, and returns an error that names the first invalid field.
func (p *SAMLProvider) Normalize() (err error) {
	for _, text := range []*string{&p.MetadataURL, &p.Metadata, &p.EmailAttribute, &p.NameAttribute} {
		*text = strings.TrimSpace(*text)
	}
	if p.Metadata != "" {
		_, err = parseMetadata([]byte(p.Metadata))
		return fault.InField("metadata", err)
	}
	if p.MetadataURL != "" || p.Enabled {
		_, err = normalize.URL(p.MetadataURL, "https", "http")
	}
	return fault.InField("metadataUrl", err)
}

func parseMetadata(content []byte) (*saml.EntityDescriptor, error) {
	var entity saml.EntityDescriptor
	var federation saml.EntitiesDescriptor
	if xml.Unmarshal(content, &entity) != nil && xml.Unmarshal(content, &federation) != nil {
		return nil, ErrMetadata
	}
	for _, candidate := range append(federation.EntityDescriptors, entity) {
		if sp := (saml.ServiceProvider{IDPMetadata: &candidate}); sp.GetSSOBindingLocation(saml.HTTPRedirectBinding) != "" {
			return &candidate, nil
		}
	}
	return nil, ErrMetadata
}

// Provider is an identity provider whose metadata has been read.
type Provider struct {
	settings SAMLProvider
	metadata *saml.EntityDescriptor
}

// Load reads the provider's metadata.
func (p *SAMLProvider) Load(ctx context.Context) (_ Provider, err error) {
	content := []byte(p.Metadata)
	if p.Metadata == "" {
		if content, err = fetch(ctx, p.MetadataURL); err != nil {
			return Provider{}, err
		}
	}
	metadata, err := parseMetadata(content)
	return Provider{*p, metadata}, err
}

func fetch(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: 15 * time.Second}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the metadata's address answers HTTP %d", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxMetadata))
}

// Keys are our own key and certificate, in DER, with which a provider may encrypt assertions.
type Keys struct {
	Private     []byte `json:"private"`
	Certificate []byte `json:"certificate"`
}

// NewKeys generates a key, with a certificate that lasts for 30 years.
func NewKeys(now time.Time) (Keys, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return Keys{}, err
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "MeetClub"}, NotBefore: now.Add(-time.Hour), NotAfter: now.AddDate(30, 0, 0)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	return Keys{x509.MarshalPKCS1PrivateKey(key), certificate}, err
}

// Service is this installation as a service provider.
type Service struct{ sp saml.ServiceProvider }

// NewService returns the service provider at a domain.
func NewService(domain string, keys Keys) (Service, error) {
	origin, originErr := url.Parse(domain)
	key, keyErr := x509.ParsePKCS1PrivateKey(keys.Private)
	certificate, certificateErr := x509.ParseCertificate(keys.Certificate)
	if err := errors.Join(originErr, keyErr, certificateErr); err != nil {
		return Service{}, err
	}
	metadata, consumer := *origin, *origin
	metadata.Path, consumer.Path = MetadataPath, ConsumerPath
	return Service{saml.ServiceProvider{
		Key: key, Certificate: certificate, MetadataURL: metadata, AcsURL: consumer, AuthnNameIDFormat: saml.UnspecifiedNameIDFormat,
		AssertionConsumerServiceBindings: []string{saml.HTTPPostBinding}, MetadataOmitValidUntil: true, RejectSHA1Signatures: true,
	}}, nil
}

// Metadata returns the XML that describes us to a provider.
func (s Service) Metadata() ([]byte, error) { return xml.MarshalIndent(s.sp.Metadata(), "", "  ") }

// A Request is a sign-in that has begun. Its caller must let it be answered only once, which is what stops a replay.
type Request struct {
	URL string // where to send the browser

	id       string
	sp       saml.ServiceProvider
	settings SAMLProvider
}

// Begin starts a sign-in. The provider sends the state back beside its response.
func (s Service) Begin(p Provider, state string) (Request, error) {
	s.sp.IDPMetadata = p.metadata
	request, err := s.sp.MakeAuthenticationRequest(s.sp.GetSSOBindingLocation(saml.HTTPRedirectBinding), saml.HTTPRedirectBinding, saml.HTTPPostBinding)
	if err != nil {
		return Request{}, err
	}
	address, err := request.Redirect(state, &s.sp)
	if err != nil {
		return Request{}, err
	}
	return Request{address.String(), request.ID, s.sp, p.settings}, nil
}

// Claims are what a provider says about who has signed in.
type Claims struct{ Subject, Email, Name string }

// Verify checks the signature, the addressee and the time of a response in base64, and that it answers this request.
func (r Request) Verify(response string) (Claims, error) {
	decoded, err := base64.StdEncoding.DecodeString(response)
	if err != nil {
		return Claims{}, err
	}
	assertion, err := r.sp.ParseXMLResponse(decoded, []string{r.id}, r.sp.AcsURL)
	if invalid, ok := errors.AsType[*saml.InvalidResponseError](err); ok {
		return Claims{}, invalid.PrivateErr
	} else if err != nil {
		return Claims{}, err
	}
	var nameID saml.NameID
	if assertion.Subject != nil && assertion.Subject.NameID != nil && assertion.Subject.NameID.Format != string(saml.TransientNameIDFormat) {
		nameID = *assertion.Subject.NameID
	}
	email := cmp.Or(attribute(assertion, r.settings.EmailAttribute, usualEmails), nameID.Value)
	claims := Claims{cmp.Or(nameID.Value, strings.ToLower(email)), email, attribute(assertion, r.settings.NameAttribute, usualNames)}
	if claims.Subject == "" {
		return claims, errors.New("the assertion has neither a lasting name ID nor an e-mail address")
	}
	return claims, nil
}

// The names that Entra, AD FS, Okta, Keycloak and Shibboleth give to these attributes.
var (
	usualEmails = []string{"email", "mail", "urn:oid:0.9.2342.19200300.100.1.3", "http://schemas.xmlsoap.org/ws/2005/05/identity/claims/emailaddress"}
	usualNames  = []string{"displayName", "urn:oid:2.16.840.1.113730.3.1.241", "http://schemas.microsoft.com/identity/claims/displayname", "name", "cn"}
)

func attribute(assertion *saml.Assertion, configured string, usual []string) string {
	if configured != "" {
		usual = []string{configured}
	}
	for _, name := range usual {
		for _, statement := range assertion.AttributeStatements {
			named := func(a saml.Attribute) bool {
				return len(a.Values) > 0 && (strings.EqualFold(a.Name, name) || a.FriendlyName == name)
			}
			if i := slices.IndexFunc(statement.Attributes, named); i >= 0 {
				return statement.Attributes[i].Values[0].Value
			}
		}
	}
	return ""
}
