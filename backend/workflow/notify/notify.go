// Package notify tells users of an event by the console's bell, and by a card in WeCom, DingTalk or Feishu. A workflow
// describes the event once, and each recipient gets it in their own language and time zone. Cards go only to the channels
// that they have left on.
package notify

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/workplace"
	"meetclub/backend/model/account"
	"meetclub/backend/model/inbox"
	"meetclub/backend/model/notice"
	"meetclub/backend/model/settings"
)

// Mail is the channel of e-mail. The other channels are named for their platforms.
const Mail = "mail"

// The labels of buttons. WeCom shows at most four characters.
var (
	Join = fault.NewText("加入会议", "Join")
	Open = fault.NewText("查看", "Open")
)

// An Event is something that people should hear of.
type Event struct {
	Title  fault.Text
	Text   func(lang fault.Language, timezone string) string
	Button fault.Text
	Path   string // of the console's page that the button opens

	At       time.Time
	Until    time.Time      // If it is set, the card is not sent and the bell does not keep the event after this time.
	Language fault.Language // for those who have not chosen one

	// Notice is what the bell keeps, and takes its times from the event. Without it the bell keeps the title and the path,
	// so an event whose title has a meeting's topic must set it.
	Notice inbox.Notice
}

// SendsCards reports whether any platform takes cards.
func SendsCards(system *settings.System) bool {
	return slices.ContainsFunc(workplace.Kinds, func(kind string) bool { return takesCards(system, kind) })
}

func takesCards(system *settings.System, kind string) bool {
	app := system.Platform(kind)
	return app != nil && app.Enabled && app.Cards
}

// Channels lists the channels that could reach a user, whether or not they have turned them off.
func Channels(tx *store.Tx, user *account.User) (channels []string, err error) {
	system, systemErr := settings.Stored.Get(tx)
	identities, err := account.IdentitiesOf(tx, user.ID)
	if system.Mail.On() && user.Email != "" {
		channels = append(channels, Mail)
	}
	for _, identity := range identities {
		if takesCards(&system, string(identity.Source)) {
			channels = append(channels, string(identity.Source))
		}
	}
	return channels, errors.Join(systemErr, err)
}

// Emit queues the notice and the cards of an event, in the transaction of the change that caused it.
func Emit(tx *store.Tx, e Event, users ...store.ID) error {
	n := e.Notice
	if n.Kind == "" {
		n = inbox.Notice{Kind: inbox.Other, Headline: e.Title, Path: e.Path}
	}
	n.At, n.Until = e.At, e.Until
	return errors.Join(inbox.Post(tx, n, users...), queueCards(tx, e, users))
}

func queueCards(tx *store.Tx, e Event, users []store.ID) error {
	system, err := settings.Stored.Get(tx)
	if err != nil || !SendsCards(&system) {
		return err
	}
	var notices []*notice.Notice
	for _, id := range slices.Compact(slices.Sorted(slices.Values(users))) {
		user, userErr := account.Optional(account.Users.Get(tx, id))
		identities, err := account.IdentitiesOf(tx, id)
		if err := errors.Join(userErr, err); err != nil {
			return err
		}
		for _, identity := range identities {
			platform := string(identity.Source)
			if user == nil || user.Disabled || !takesCards(&system, platform) || !user.Wants(platform) {
				continue
			}
			lang := cmp.Or(fault.Language(user.Locale), e.Language)
			notices = append(notices, &notice.Notice{
				Platform: platform, To: identity.Subject, Title: e.Title.In(lang), Text: e.Text(lang, user.Timezone), Button: e.Button.In(lang), Path: e.Path,
				At: e.At, Until: cmp.Or(e.Until, e.At.Add(notice.MaxAge)),
			})
		}
	}
	return notice.Enqueue(tx, notices...)
}

// Sender sends the queued cards.
type Sender struct {
	DB         *store.DB
	Platforms  *workplace.Clients
	DomainFlag string
}

// Job returns the periodic job of one platform. Each has its own, so that an outage of one does not hold up the others.
func (s Sender) Job(kind string) func(context.Context, time.Time) error {
	return func(ctx context.Context, now time.Time) error {
		return notice.Drain(ctx, s.DB, kind, func(n *notice.Notice) error { return s.send(ctx, n) }, now)
	}
}

func (s Sender) send(ctx context.Context, n *notice.Notice) error {
	system, err := store.Read(s.DB, settings.Stored.Get)
	if err != nil || !takesCards(&system, n.Platform) {
		return err
	}
	domain := cmp.Or(s.DomainFlag, system.General.Domain)
	if domain == "" {
		return errors.New("no domain is set, so a card would have no link")
	}
	// The link goes by the sign-in page, which signs people in by itself inside the platform's app.
	card := workplace.Card{Title: n.Title, Text: n.Text, Button: n.Button, URL: domain + "/login?redirect=" + url.QueryEscape(n.Path)}
	return s.Platforms.For(n.Platform, *system.Platform(n.Platform)).Send(ctx, n.To, card, n.Key)
}
