package past

import (
	"errors"
	"slices"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/document"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/transcripts"
)

// Page is all that a user may see of one run.
type Page struct {
	Run
	HostName   string // It is empty once the meeting has been deleted.
	Hosts      bool
	OtherRuns  bool // Another run of the meeting concerns the user.
	Recordings []*recording.Recording
	HasMinutes bool
	Folder     store.ID // the materials, or 0
	Polls      []*poll.Result
	Questions  []*webinar.QuestionRecord
}

// Read returns the page of the run whose room opened at a time, given in Unix milliseconds.
func (s *Service) Read(by workflow.Caller, id store.ID, opened int64) (page Page, err error) {
	err = s.read(by, id, opened, func(h *history, i int, run Run) (err error) {
		page = Page{Run: run, Hosts: h.Hosts, Recordings: h.recordings[opened]}
		if h.Meeting != nil {
			page.HostName = h.Meeting.Host.DisplayName
		}
		page.OtherRuns = slices.ContainsFunc(h.runs[:i], h.concerns) || slices.ContainsFunc(h.runs[i+1:], h.concerns)
		for _, r := range page.Recordings {
			if r.Kind == recording.KindTranscript {
				if page.HasMinutes, err = transcripts.HasMinutes(h.tx, by.User, r); err != nil {
					return err
				}
			}
		}
		if page.Folder, err = h.folderOf(i); err != nil || !h.Hosts {
			return err
		}
		// Polls and questions are for those who get the meeting's report.
		polls, pollsErr := poll.ResultsOf(h.tx, id)
		questions, err := webinar.QuestionsOf(h.tx, id)
		page.Polls = slices.DeleteFunc(polls, func(p *poll.Result) bool { return p.At.UnixMilli() != opened })
		page.Questions = slices.DeleteFunc(questions, func(q *webinar.QuestionRecord) bool { return !h.during(i, q.At) })
		return errors.Join(pollsErr, err)
	})
	if err != nil || page.Folder == 0 {
		return page, err
	}
	if _, err := s.Documents.Read(by, page.Folder); err != nil {
		if page.Folder = 0; fault.From(err).Code == fault.Internal {
			return Page{}, err
		}
	}
	return page, nil
}

// folderOf finds the materials of a run: the folder that it closed, or else that of its date, which a later run has
// closed again.
func (h *history) folderOf(i int) (id store.ID, err error) {
	run := h.runs[i]
	folders, err := document.FoldersOfMeeting(h.tx, run.MeetingID)
	for _, f := range folders {
		switch {
		case !f.HasNotes && !f.HasBoard && !f.HasChat:
		case h.during(i, f.EndedAt):
			return f.ID, err
		case f.EndedAt.After(run.StartedAt) && h.heldFor(run, f.At):
			id = f.ID
		}
	}
	return id, err
}
