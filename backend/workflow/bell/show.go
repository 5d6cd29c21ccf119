package bell

import (
	"errors"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/inbox"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/recording"
	"meetclub/backend/workflow/past"
	"meetclub/backend/workflow/schedule"
	"meetclub/backend/workflow/transcripts"
)

// Of lists a user's notices as they may see them now, newest first. Each has the path that suits it now, or none.
func Of(tx *store.Tx, user *account.User, now time.Time) (shown []inbox.Item, err error) {
	items, err := inbox.Of(tx, user.ID, now)
	if err != nil {
		return nil, err
	}
	standings := map[store.ID]schedule.Standing{}
	for _, item := range items {
		standing, known := standings[item.MeetingID]
		if !known {
			if standing, err = schedule.StandingOf(tx, user, item.MeetingID); err != nil {
				return nil, err
			}
			standings[item.MeetingID] = standing
		}
		keep := followMeeting(item.Notice, standing, now)
		if keep && item.Kind == inbox.Reminder {
			done, err := schedule.CameEarly(tx, item.MeetingID, item.Start)
			if err != nil {
				return nil, err
			}
			keep = !done[user.ID]
		}
		if item.RecordingID != 0 {
			if keep, err = followRecording(tx, user, item.Notice); err != nil {
				return nil, err
			}
		}
		// The notices of a deleted meeting were concealed when it was deleted.
		if item.Confidential = item.Confidential || standing.Confidential(); item.Confidential && standing.Meeting != nil && !standing.Invited {
			item.Topic = meeting.HiddenTopic
		}
		if keep {
			shown = append(shown, item)
		}
	}
	return shown, nil
}

// followMeeting brings a notice's path up to date, and reports whether the notice still concerns its reader.
func followMeeting(n *inbox.Notice, standing schedule.Standing, now time.Time) bool {
	m := standing.Meeting
	switch {
	case n.Kind == inbox.Declined && !standing.Hosts, n.Kind == inbox.Reminder && (!standing.Invited || !startsAt(m, n.Start)):
		return false
	case n.Kind == inbox.MissedCall && m == nil:
		n.Path = ""
	case n.Path != "" || !standing.Invited:
	case n.Kind != inbox.Cancelled && !n.Start.IsZero() && isOver(m, n, now):
		n.Path = past.DatePath(m.ID, n.Start)
	case n.Kind == inbox.Reminder || m.Instant || m.Personal:
		n.Path = m.Link
	case n.Start.IsZero():
		n.Path = "/calendar"
	default:
		n.Path = "/calendar?at=" + n.Start.UTC().Format(time.RFC3339)
	}
	return true
}

func isOver(m *schedule.Summary, n *inbox.Notice, now time.Time) bool {
	if m.Instant { // Its notices have no end.
		_, ahead := m.Next(now)
		return !ahead
	}
	return now.After(n.End)
}

// startsAt reports whether a date has been neither moved nor cancelled.
func startsAt(m *schedule.Summary, start time.Time) bool {
	for range m.Occurrences(start, start.Add(time.Second)) {
		return true
	}
	return false
}

// followRecording gives a notice its recording's present name, and reports whether the user may still open that.
func followRecording(tx *store.Tx, user *account.User, n *inbox.Notice) (bool, error) {
	r, err := recording.Recordings.Get(tx, n.RecordingID)
	if errors.Is(err, recording.ErrNoRecording) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if n.Topic != meeting.HiddenTopic {
		n.Topic = r.Topic
	}
	n.Path = past.Path(r.MeetingID, r.RoomOpenedAt)
	return transcripts.Listed(tx, user, r), nil
}
