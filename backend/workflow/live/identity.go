package live

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/workflow/live/room"
)

// These errors refuse a guest who has not identified themselves as policy requires.
var (
	ErrRealNameNeeded = fault.Define(fault.Invalid, "real_name_needed", "此会议须实名入会，请填写真实姓名和手机号", "This meeting needs your real name and phone number")
	ErrProofNeeded    = fault.Define(fault.Invalid, "proof_needed", "请先用短信验证码验证手机号", "Please verify your phone number with a code first")
)

// identify describes a visitor for the attendance records. Even with an error, the result is enough for returning to
// an old seat.
func (acc access) identify(join room.Join, visitor Visitor) (who attendance.Who, err error) {
	who = attendance.Who{Identity: attendance.Declared, Address: visitor.Address, Client: clientName(visitor.Client)}
	if join.Browser != "" {
		// Records outlive the room, so they hold only a hash of the secret, and a different one for each meeting.
		hash := sha256.Sum256([]byte(acc.plan.Number + " " + join.Browser))
		who.Browser = hex.EncodeToString(hash[:16])
	}
	if acc.pass != nil {
		who.PassID, who.RealName, who.Email = acc.pass.ID, acc.pass.Name, acc.pass.Email
	}
	who.Email = cmp.Or(acc.email, who.Email)
	switch user := visitor.User; {
	case user != nil:
		who.Identity, who.UserID, who.RealName = attendance.ByAccount, user.ID, realName(user)
		who.Phone, who.Email, who.Group = user.Phone, user.Email, acc.group
		return who, nil
	case acc.plan.RealNames == room.NoRealNames:
		return who, nil
	case normalize.Line(join.RealName) == "" || visitor.Phone+join.Phone == "":
		return who, ErrRealNameNeeded
	case visitor.Phone != "":
		who.Identity, who.Phone = attendance.BySMS, visitor.Phone
	case acc.plan.RealNames == room.BySMS:
		return who, ErrProofNeeded
	default:
		if who.Phone, err = normalize.Phone(join.Phone); err != nil {
			return who, fault.InField("phone", err)
		}
	}
	who.RealName, err = normalize.Required(join.RealName, normalize.MaxName)
	return who, fault.InField("realName", err)
}

// realName joins a user's given and family names. A Chinese name has the family name first.
func realName(user *account.User) string {
	name := strings.TrimSpace(user.FirstName + " " + user.LastName)
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		name = user.LastName + user.FirstName
	}
	if user.FirstName == "" || user.LastName == "" {
		return cmp.Or(user.DisplayName, name)
	}
	return name
}

// clientName shortens a User-Agent to a browser and a system. The order of each list matters, because an agent often
// names later entries too: Edge claims to be Chrome and Safari.
func clientName(agent string) string {
	first := func(marksAndNames ...string) string {
		for i := 0; i < len(marksAndNames); i += 2 {
			if strings.Contains(agent, marksAndNames[i]) {
				return marksAndNames[i+1]
			}
		}
		return ""
	}
	browser := first("MicroMessenger", "WeChat", "DingTalk", "DingTalk", "Edg", "Edge", "Firefox", "Firefox", "FxiOS", "Firefox",
		"Chrome", "Chrome", "CriOS", "Chrome", "Safari", "Safari")
	system := first("Harmony", "HarmonyOS", "Android", "Android", "iPhone", "iOS", "iPad", "iOS", "Windows", "Windows", "Mac", "macOS", "Linux", "Linux")
	if browser == "" || system == "" {
		return normalize.Truncate(agent, normalize.MaxName)
	}
	return browser + ", " + system
}
