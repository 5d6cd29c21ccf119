package people

import (
	"errors"
	"slices"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/provision"
)

// ErrLinked refuses a second identity in one source.
var ErrLinked = fault.Define(fault.Invalid, "already_linked", "该用户已关联此系统，请先解除原有的关联", "This user is already linked to that system; unlink them first")

// A Link says who a user is in a source.
type Link struct {
	Source  account.Source `json:"source" enum:"ldap,oidc,saml,scim,wecom,dingtalk,feishu"`
	Subject string         `json:"subject"`
}

// Links lists a user's links to outside systems, for an administrator of theirs.
func Links(tx *store.Tx, by *account.User, id store.ID) ([]Link, error) {
	user, err := (&adminTx{tx: tx, user: by}).find(id)
	if err != nil {
		return nil, err
	}
	links := []Link{}
	if user.Directory.ID != "" {
		links = append(links, Link{account.SourceLDAP, user.Directory.Name})
	}
	if user.SSO != "" {
		links = append(links, Link{account.SourceOIDC, user.SSO})
	}
	identities, err := account.IdentitiesOf(tx, id)
	for _, identity := range identities {
		links = append(links, Link{identity.Source, identity.Subject})
	}
	return links, err
}

// Link says who a user is in a source that could not match them by an address. If the source has already given that person
// an account of their own, the identity moves from it, and that account stays.
func (s *Service) Link(by workflow.Caller, id store.ID, link Link) (err error) {
	if link.Subject, err = normalize.Required(link.Subject, normalize.MaxEmail); err != nil {
		return fault.InField("subject", err)
	}
	if link.Source == account.SourceWeCom || link.Source == account.SourceSCIM {
		link.Subject = strings.ToLower(link.Subject) // These ignore case.
	}
	return s.asAdmin(by, account.Admin, func(a *adminTx) error { return a.link(id, link) })
}

func (a *adminTx) link(id store.ID, link Link) error {
	user, err := a.find(id)
	if err != nil {
		return err
	} else if user.Role.Independent() {
		return provision.ErrOwner
	}
	own, ownErr := account.IdentitiesOf(a.tx, id)
	identity, err := link.Source.Identity(a.tx, link.Subject)
	if err := errors.Join(a.user.MayManage(user), ownErr, err); err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(own, func(i *account.Identity) bool { return i.Source == link.Source }):
		return fault.InField("source", ErrLinked)
	case identity == nil && link.Source == account.SourceSCIM: // Only its client creates one.
		return fault.InField("subject", account.ErrNoIdentity)
	case identity == nil:
		identity = &account.Identity{Source: link.Source, Subject: link.Subject, CreatedAt: a.actor.At}
	default:
		if err := a.noteUnlinked(identity.UserID, link.Source); err != nil {
			return err
		}
	}
	identity.UserID, identity.Supplies = id, account.Supplied{}
	return errors.Join(account.Identities.Put(a.tx, identity), a.actor.Log(a.tx, audit.LinkedIdentity, user.Label(), fault.Untranslated(link.Subject), link.Source.Name()))
}

// Unlink removes a user's link to a source. A source that still has their address links them again when it next sees them.
func (s *Service) Unlink(by workflow.Caller, id store.ID, source account.Source) error {
	return s.asAdmin(by, account.Admin, func(a *adminTx) error { return a.unlink(id, source) })
}

func (a *adminTx) unlink(id store.ID, source account.Source) error {
	user, err := a.managed(id)
	if err != nil {
		return err
	}
	identities, err := account.IdentitiesOf(a.tx, id)
	switch i := slices.IndexFunc(identities, func(i *account.Identity) bool { return i.Source == source }); {
	case err != nil:
	case i >= 0:
		err = account.Identities.Delete(a.tx, identities[i].ID)
	case source == account.SourceLDAP && user.Directory.ID != "":
		user.Login, user.Directory = user.Directory.Name, account.Directory{}
	case source == account.SourceOIDC && user.SSO != "":
		user.SSO = ""
	default:
		err = account.ErrNoIdentity
	}
	if err != nil {
		return err
	}
	return errors.Join(account.Users.Put(a.tx, user), a.noteUnlinked(id, source))
}

// noteUnlinked audits that a user has lost a link, and ends the sessions that may have come by it.
func (a *adminTx) noteUnlinked(id store.ID, source account.Source) error {
	user, err := a.managed(id)
	if err != nil {
		return err
	}
	fromOutside := func(s *account.Session) bool {
		return s.LoginType == account.LoginSSO || s.LoginType == account.LoginDirectory
	}
	return errors.Join(account.RevokeSessions(a.tx, id, fromOutside), a.actor.Log(a.tx, audit.UnlinkedIdentity, user.Label(), source.Name()))
}
