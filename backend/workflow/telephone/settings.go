package telephone

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/sip"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/model/settings"
	"meetclub/backend/workflow"
)

const registrationOff = "off"

var title = fault.NewText("电话", "Telephone")

// Registration says how the server stands with its PBX.
type Registration struct {
	State   string // It is off, trying, registered or failed.
	Problem string
}

// Overview is what administrators see. The PBX's password is masked.
type Overview struct {
	dialplan.Settings
	RuleNames    []string // These name whom each rule is for. That is empty for everyone, and for someone who is gone.
	Listening    string   // This is the SIP address, or empty.
	Calls        int
	Registration Registration
	Prompts      []PromptInfo
}

// Overview reads the settings and the state of the telephone.
func (s *Service) Overview(by workflow.Caller) (o Overview, err error) {
	if err := by.Require(account.Admin); err != nil {
		return o, err
	}
	if s.agent != nil {
		o.Listening, o.Calls = s.agent.Addr(), s.agent.Calls()
	}
	s.mu.Lock()
	o.Registration = s.registration
	s.mu.Unlock()
	err = s.DB.View(func(tx *store.Tx) error {
		if o.Settings, err = dialplan.Stored.Get(tx); o.PBX.Password != "" {
			o.PBX.Password = settings.Mask
		}
		for _, rule := range o.Rules {
			name, _ := nameOf(tx, rule) // A rule may outlive its user, and then applies to nobody.
			o.RuleNames = append(o.RuleNames, name)
		}
		o.Prompts = listPrompts(tx)
		return err
	})
	return o, err
}

func nameOf(tx *store.Tx, rule dialplan.CallRule) (string, error) {
	switch {
	case rule.UserID != 0:
		user, err := account.Users.Get(tx, rule.UserID)
		return cmp.Or(user, &account.User{}).DisplayName, err
	case rule.GroupID != 0:
		group, err := account.Groups.Get(tx, rule.GroupID)
		return cmp.Or(group, &account.Group{}).Name, err
	}
	return "", nil
}

// A Change replaces the parts of the settings that are not nil.
type Change struct {
	DialIn *dialplan.DialInSettings
	PBX    *sip.PBX
	Rules  *[]dialplan.CallRule
}

func (c Change) normalize(tx *store.Tx, stored dialplan.Settings) (err error) {
	if c.DialIn != nil {
		err = c.DialIn.Normalize()
	}
	if c.PBX != nil {
		err = cmp.Or(err, settings.Accept(c.PBX, &stored.PBX))
	}
	for i := range *cmp.Or(c.Rules, new([]dialplan.CallRule)) {
		rule := &(*c.Rules)[i]
		if err = cmp.Or(err, rule.Normalize()); err == nil && !slices.Contains(stored.Rules, *rule) {
			_, err = nameOf(tx, *rule)
		}
	}
	return err
}

// Update changes the settings, and registers anew if the PBX has changed.
func (s *Service) Update(by workflow.Caller, change Change) (Overview, error) {
	if err := by.Require(account.Admin); err != nil {
		return Overview{}, err
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	err := s.DB.Update(func(tx *store.Tx) error {
		before, err := dialplan.Stored.Get(tx)
		if err := cmp.Or(err, change.normalize(tx, before)); err != nil {
			return err
		}
		after := before
		workflow.SetIfGiven(&after.DialIn, change.DialIn)
		workflow.SetIfGiven(&after.PBX, change.PBX)
		workflow.SetIfGiven(&after.Rules, change.Rules)
		if changes := changesOf(tx, before, after); len(changes) > 0 {
			err = by.Actor().Log(tx, audit.ChangedSettings, "", append([]fault.Text{title}, changes...)...)
		}
		return errors.Join(err, dialplan.Stored.Put(tx, after))
	})
	if err != nil {
		return Overview{}, err
	}
	if change.PBX != nil {
		s.register(*change.PBX)
	}
	return s.Overview(by)
}

func changesOf(tx *store.Tx, before, after dialplan.Settings) (c audit.Changes) {
	numbers := func(s dialplan.Settings) (all string) {
		for _, n := range s.DialIn.Numbers {
			all += strings.TrimSpace(n.Number+" "+n.Label) + "; "
		}
		return strings.TrimSuffix(all, "; ")
	}
	was, is := before.PBX, after.PBX
	c.Text(fault.NewText("接入号码", "Dial-in numbers"), numbers(before), numbers(after))
	c.Text(fault.NewText("SIP 地址", "SIP address"), before.DialIn.SIPHost, after.DialIn.SIPHost)
	c.Text(fault.NewText("提示音语言", "Language of the prompts"), before.DialIn.Language, after.DialIn.Language)
	c.Text(fault.Untranslated("PBX"), was.Host, is.Host)
	c.Number(fault.NewText("端口", "Port"), was.Port, is.Port)
	c.Text(fault.NewText("传输方式", "Transport"), was.Transport, is.Transport)
	c.Secret(fault.NewText("根证书", "Root certificate"), was.RootCertificate, is.RootCertificate)
	c.Text(fault.NewText("SIP 域", "SIP domain"), was.Domain, is.Domain)
	c.Text(fault.NewText("分机号", "Extension"), was.Username, is.Username)
	c.Text(fault.NewText("认证名", "Authentication name"), was.AuthName, is.AuthName)
	c.Secret(fault.NewText("密码", "Password"), was.Password, is.Password)
	c.Bool(fault.NewText("注册", "Register"), was.Register, is.Register)
	c.Text(fault.NewText("主叫号码", "Caller ID"), was.CallerID, is.CallerID)
	missing := func(label fault.Text, these, from []dialplan.CallRule) {
		for _, rule := range these {
			if !slices.Contains(from, rule) {
				c = append(c, audit.Detail(label, describeRule(tx, rule)))
			}
		}
	}
	missing(fault.NewText("删除外呼规则", "Removed a calling rule"), before.Rules, after.Rules)
	missing(fault.NewText("添加外呼规则", "Added a calling rule"), after.Rules, before.Rules)
	return c
}

func describeRule(tx *store.Tx, rule dialplan.CallRule) fault.Text {
	who := fault.NewText("所有用户", "every user")
	if id := cmp.Or(rule.UserID, rule.GroupID); id != 0 {
		name, _ := nameOf(tx, rule) // The ID is enough for someone who is gone.
		who = fault.Untranslated(strings.TrimSpace(name + " #" + id.String()))
	}
	return fault.NewText(fmt.Sprintf("%s，%s，每天 %d 分钟", who.Chinese, rule.Prefixes, rule.Minutes), fmt.Sprintf("%s, %s, %d minutes a day", who.English, rule.Prefixes, rule.Minutes))
}

// register ends any registration, and begins the one that the settings ask for.
func (s *Service) register(pbx sip.PBX) {
	s.unregister()
	if s.unregister = func() {}; s.agent == nil || !pbx.On() || !pbx.Register {
		s.setRegistration(Registration{State: registrationOff})
		return
	}
	s.setRegistration(Registration{State: "trying"})
	s.unregister = s.agent.Register(pbx, func(err error) {
		if err == nil {
			s.setRegistration(Registration{State: "registered"})
		} else if s.setRegistration(Registration{"failed", err.Error()}) {
			s.Log.Warn("registering with the PBX failed", "error", err)
		}
	})
}

func (s *Service) setRegistration(now Registration) (changed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	changed, s.registration = now != s.registration, now
	return changed
}
