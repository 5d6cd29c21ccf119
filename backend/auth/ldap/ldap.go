// Package ldap reads people from an LDAP server or Active Directory, and checks their passwords there.
package ldap

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"time"

	"github.com/go-ldap/ldap/v3"

	"meetclub/backend/notify"
	"meetclub/backend/settings"
)

const (
	timeout = 10 * time.Second
	// pageSize stays under the 500 or 1,000 entries that servers return at once.
	pageSize = 400
	// accountDisabled is a bit of Active Directory's userAccountControl.
	accountDisabled = 0x2
)

// ErrRefused means that the name or the password is wrong.
var ErrRefused = errors.New("the directory refused the name or password")

// Person is an entry, in the directory's own spelling.
type Person struct {
	ID                               string
	Login, Name, Email, Phone, Group string
	Disabled                         bool
}

// Authenticate finds the one person with that login name or e-mail address, and binds as them.
func Authenticate(ctx context.Context, config settings.LDAP, name, password string) (person Person, err error) {
	if name == "" || password == "" { // a server takes an empty password for an anonymous bind
		return person, ErrRefused
	}
	match := fmt.Sprintf("(%s=%s)", config.LoginAttribute, ldap.EscapeFilter(name))
	if config.EmailAttribute != "" {
		match += fmt.Sprintf("(%s=%s)", config.EmailAttribute, ldap.EscapeFilter(name))
	}
	err = session(ctx, config, func(conn *ldap.Conn) error {
		entries, err := search(conn, config, "(&"+config.Filter+"(|"+match+"))")
		if err != nil {
			return err
		}
		if len(entries) != 1 {
			return ErrRefused
		}
		if err := conn.Bind(entries[0].DN, password); ldap.IsErrorWithCode(err, ldap.LDAPResultInvalidCredentials) {
			return ErrRefused
		} else if err != nil {
			return err
		}
		person, err = read(entries[0], config)
		return err
	})
	return person, err
}

// Everyone lists the people who match the filter and have a login name. It returns all of them or an error.
func Everyone(ctx context.Context, config settings.LDAP) (people []Person, err error) {
	err = session(ctx, config, func(conn *ldap.Conn) error {
		entries, err := search(conn, config, "(&"+config.Filter+"("+config.LoginAttribute+"=*))")
		for _, entry := range entries {
			person, err := read(entry, config)
			if err != nil {
				return err
			}
			people = append(people, person)
		}
		return err
	})
	return people, err
}

func session(ctx context.Context, config settings.LDAP, use func(*ldap.Conn) error) error {
	address, err := url.Parse(config.URL)
	if err != nil {
		return err
	}
	secure, err := notify.TLS(address.Hostname(), config.RootCertificate)
	if err != nil {
		return err
	}
	conn, err := ldap.DialURL(config.URL, ldap.DialWithDialer(&net.Dialer{Timeout: timeout}), ldap.DialWithTLSConfig(secure))
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	conn.SetTimeout(timeout)

	if config.StartTLS && address.Scheme == "ldap" {
		if err := conn.StartTLS(secure); err != nil {
			return err
		}
	}
	if config.BindDN != "" {
		if err := conn.Bind(config.BindDN, config.BindPassword); err != nil {
			return fmt.Errorf("binding as %s: %w", config.BindDN, err)
		}
	}
	return use(conn)
}

func search(conn *ldap.Conn, config settings.LDAP, filter string) ([]*ldap.Entry, error) {
	attributes := []string{"entryUUID", "objectGUID", "userAccountControl"}
	for _, name := range []string{config.LoginAttribute, config.NameAttribute, config.EmailAttribute, config.PhoneAttribute, config.GroupAttribute} {
		if name != "" {
			attributes = append(attributes, name)
		}
	}
	result, err := conn.SearchWithPaging(&ldap.SearchRequest{BaseDN: config.BaseDN, Scope: ldap.ScopeWholeSubtree, Filter: filter, Attributes: attributes}, pageSize)
	if err != nil {
		return nil, fmt.Errorf("searching %s: %w", config.BaseDN, err)
	}
	return result.Entries, nil
}

func read(entry *ldap.Entry, config settings.LDAP) (Person, error) {
	value := entry.GetEqualFoldAttributeValue
	flags, _ := strconv.Atoi(value("userAccountControl")) // absent outside Active Directory
	person := Person{
		ID:    value("entryUUID") + hex.EncodeToString(entry.GetEqualFoldRawAttributeValue("objectGUID")),
		Login: value(config.LoginAttribute), Name: value(config.NameAttribute), Email: value(config.EmailAttribute),
		Phone: value(config.PhoneAttribute), Group: value(config.GroupAttribute), Disabled: flags&accountDisabled != 0,
	}
	if person.ID == "" {
		return person, fmt.Errorf("%s has neither entryUUID nor objectGUID", entry.DN)
	}
	return person, nil
}
