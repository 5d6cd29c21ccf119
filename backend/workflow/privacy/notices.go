package privacy

import (
	"time"

	"meetclub/backend/model/inbox"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow/bell"
)

func (c *collector) notices() error {
	items, err := bell.Of(c.tx, c.user, time.Now())
	for _, n := range items {
		c.add("notices", row{
			"at": n.At, "kind": n.Kind, "text": n.Headline.In(c.language), "topic": meeting.PublicTopic(n.Topic, c.hides(n.Confidential)), "start": orNull(n.Start), "read": n.Read,
		})
	}
	return err
}

// notices takes the person's name out of other people's notices. Their own were deleted with their account.
func (e *eraser) notices() error {
	return inbox.Anonymize(e.tx, inbox.Person{ID: e.user.ID, Name: e.user.DisplayName}, e.name)
}
