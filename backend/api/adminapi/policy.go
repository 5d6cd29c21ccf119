package adminapi

import (
	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow/policy"
)

func (h *Handlers) policyRoutes() {
	rest.Handle(h.Router, "GET /account/policy", rest.Admins, "Read the account's meeting policy", func(c *rest.Call, _ *rest.None) ([]policyView, error) {
		return h.readPolicy(c, policy.Account())
	})
	rest.Handle(h.Router, "PUT /account/policy", rest.Admins, "Set one policy for the account", func(c *rest.Call, in *rest.Body[policyForm]) ([]policyView, error) {
		return h.setPolicy(c, policy.Account(), in.Body)
	})
	rest.Handle(h.Router, "GET /groups/{id}/policy", rest.GroupAdmins, "Read a group's meeting policy", func(c *rest.Call, in *rest.ByID) ([]policyView, error) {
		return h.readPolicy(c, policy.Group(in.ID))
	})
	rest.Handle(h.Router, "PUT /groups/{id}/policy", rest.GroupAdmins, "Set one policy for a group", func(c *rest.Call, in *rest.BodyByID[policyForm]) ([]policyView, error) {
		return h.setPolicy(c, policy.Group(in.ID), in.Body)
	})
	rest.Handle(h.Router, "GET /profile/policy", rest.SignedIn, "Read the policy of your own meetings, or of somebody whose delegate you are", func(c *rest.Call, in *rest.ForHost) ([]policyView, error) {
		if in.HostID != 0 && in.HostID != c.User.ID {
			list, err := h.Policy.ForHost(c.Caller(), in.HostID)
			return viewPolicy(list, c.Language), err
		}
		return h.readPolicy(c, policy.User(c.User))
	})
	rest.Handle(h.Router, "PUT /profile/policy", rest.SignedIn, "Set one policy for your own meetings", func(c *rest.Call, in *rest.Body[policyForm]) ([]policyView, error) {
		return h.setPolicy(c, policy.User(c.User), in.Body)
	})
}

type policyView struct {
	Key      settings.Key   `json:"key"`
	Name     string         `json:"name"`
	Choices  []string       `json:"choices"`
	Value    string         `json:"value"`
	From     settings.Level `json:"from" doc:"The level that the value comes from: account, group or user. Empty for the default."`
	LockedBy string         `json:"lockedBy" doc:"Who locked it at that level, or empty."`
	ReadOnly bool           `json:"readOnly" doc:"It is locked at a higher level, or by a higher role than yours."`
}

type policyForm struct {
	Key    settings.Key `json:"key"`
	Value  string       `json:"value" doc:"Empty inherits again."`
	Locked bool         `json:"locked,omitempty" doc:"Binds the levels below."`
}

func (h *Handlers) readPolicy(c *rest.Call, target policy.Target) ([]policyView, error) {
	list, err := h.Policy.Get(c.Caller(), target)
	return viewPolicy(list, c.Language), err
}

func (h *Handlers) setPolicy(c *rest.Call, target policy.Target, form policyForm) ([]policyView, error) {
	list, err := h.Policy.Set(c.Caller(), target, policy.Change(form))
	return viewPolicy(list, c.Language), err
}

func viewPolicy(list []policy.Setting, lang fault.Language) []policyView {
	return rest.Map(list, func(s policy.Setting) policyView {
		return policyView{s.Key, s.Name.In(lang), s.Choices, s.Value, s.From, s.LockedBy, s.ReadOnly}
	})
}
