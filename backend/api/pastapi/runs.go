package pastapi

import (
	"slices"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/webinar"
	"meetclub/backend/workflow/past"
)

func (h *Handlers) runRoutes() {
	rest.Handle(h.Router, "GET /meetings/{id}/runs", rest.SignedIn, "List the times that a meeting took place, newest first", h.listRuns)
	rest.Handle(h.Router, "GET /meetings/{id}/runs/{run}", rest.SignedIn, "Read what you may see of a meeting that took place", h.readRun)
	rest.Handle(h.Router, "GET /meetings/{id}/runs/{run}/present", rest.SignedIn, "List those who came, as far as you may see them", h.listPresent)
	rest.Handle(h.Router, "GET /meetings/{id}/runs/{run}/absent", rest.SignedIn, "List the invitees who did not come to a meeting that you host", h.listAbsent)
}

// PastRun is the outline of a meeting that took place.
type PastRun struct {
	Run          int64     `json:"run" doc:"When its room opened, in Unix milliseconds."`
	Path         string    `json:"path" doc:"Of its page in the console."`
	Topic        string    `json:"topic"`
	Number       string    `json:"number"`
	Start        time.Time `json:"start" doc:"When the first person came."`
	End          time.Time `json:"end,omitzero" doc:"When the last one left. Absent while it runs."`
	People       int       `json:"people" doc:"How many came, of those whom you may see."`
	Attended     bool      `json:"attended"`
	Confidential bool      `json:"confidential"`
}

func viewRun(r past.Run) PastRun {
	if r.Running {
		r.Ended = time.Time{}
	}
	return PastRun{r.StartedAt.UnixMilli(), past.Path(r.MeetingID, r.StartedAt), r.Topic, r.Number, r.Began, r.Ended, r.People(), r.Attended, r.Confidential}
}

type runsQuery struct {
	ID       store.ID  `path:"id"`
	At       time.Time `query:"at" doc:"Only the runs of the date that starts then."`
	PageNum  int       `query:"pageNum" default:"1" minimum:"1" maximum:"1000000"`
	PageSize int       `query:"pageSize" default:"10" minimum:"1" maximum:"100"`
}

func (h *Handlers) listRuns(c *rest.Call, in *runsQuery) (rest.Page[PastRun], error) {
	runs, total, err := h.Past.List(c.Caller(), in.ID, in.At, rest.Paging{PageNum: in.PageNum, PageSize: in.PageSize}.Window())
	return rest.Page[PastRun]{List: rest.Map(runs, viewRun), Total: total}, err
}

type pastPage struct {
	PastRun
	Link        string          `json:"link" doc:"The page's whole address. It opens only for those whom the meeting concerns."`
	HostName    string          `json:"hostName" doc:"Empty once the meeting has been deleted."`
	MayHost     bool            `json:"mayHost" doc:"You get the details of attendance, the absent, the polls and the questions."`
	OtherRuns   bool            `json:"otherRuns"`
	Recordings  []pastRecording `json:"recordings" doc:"The videos and the transcript that are yours or shared with you."`
	HasMinutes  bool            `json:"hasMinutes" doc:"The transcript has minutes that you may read."`
	MaterialsID store.ID        `json:"materialsId,omitempty" doc:"The notes, whiteboards and chat, if you may read them."`
	Polls       []pastPoll      `json:"polls"`
	Questions   []pastQuestion  `json:"questions"`
}

type pastRecording struct {
	ID        store.ID         `json:"id"`
	Kind      recording.Kind   `json:"kind,omitempty" enum:"transcript" doc:"Left out for a video."`
	Status    recording.Status `json:"status" enum:"recording,processing,ready,failed"`
	StartedAt time.Time        `json:"startedAt"`
	Seconds   float64          `json:"seconds"`
}

type pastPoll struct {
	ID    store.ID `json:"id"`
	Title string   `json:"title"`
	poll.Definition
	Voters int   `json:"voters"`
	Counts []int `json:"counts"`
}

type pastQuestion struct {
	Text     string           `json:"text"`
	Asker    string           `json:"asker" doc:"Empty if they asked anonymously."`
	At       time.Time        `json:"at"`
	Votes    int              `json:"votes"`
	Progress webinar.Progress `json:"progress" enum:"open,answering,answered,dismissed"`
	Answers  []webinar.Answer `json:"answers"`
}

// RunPath holds the path parameters of one run.
type RunPath struct {
	ID  store.ID `path:"id"`
	Run int64    `path:"run"`
}

func (h *Handlers) readRun(c *rest.Call, in *RunPath) (pastPage, error) {
	p, err := h.Past.Read(c.Caller(), in.ID, in.Run)
	return pastPage{
		PastRun: viewRun(p.Run), Link: c.Origin + past.Path(in.ID, p.StartedAt),
		HostName: p.HostName, MayHost: p.Hosts, OtherRuns: p.OtherRuns, HasMinutes: p.HasMinutes, MaterialsID: p.Folder,
		Recordings: rest.Map(p.Recordings, func(r *recording.Recording) pastRecording {
			return pastRecording{r.ID, r.Kind, r.Status, r.StartedAt, r.Duration.Seconds()}
		}),
		Polls: rest.Map(p.Polls, func(r *poll.Result) pastPoll { return pastPoll{r.ID, r.Title, r.Definition, r.Voters, r.Counts} }),
		Questions: rest.Map(p.Questions, func(q *webinar.QuestionRecord) pastQuestion {
			return pastQuestion{q.Text, q.Asker, q.At, q.Votes, q.Progress, rest.NonNil(q.Answers)}
		}),
	}, err
}

type runPeopleQuery struct {
	RunPath
	rest.Paging
}

type pastAttendee struct {
	Name     string    `json:"name"`
	RoleName string    `json:"roleName"`
	RealName string    `json:"realName,omitempty" doc:"This and the rest are for hosts."`
	Email    string    `json:"email,omitempty"`
	Phone    string    `json:"phone,omitempty" doc:"Masked."`
	Address  string    `json:"address,omitempty"`
	Client   string    `json:"client,omitempty"`
	JoinedAt time.Time `json:"joinedAt,omitzero"`
	LeftAt   time.Time `json:"leftAt,omitzero"`
	Seconds  int       `json:"seconds,omitempty"`
}

func (h *Handlers) listPresent(c *rest.Call, in *runPeopleQuery) (rest.Page[pastAttendee], error) {
	people, err := h.Past.Present(c.Caller(), in.ID, in.Run, in.Keywords)
	if err != nil {
		return rest.Page[pastAttendee]{}, err
	}
	return rest.PageOfSeq(slices.Values(people), in.Paging, func(p attendance.Summary) (pastAttendee, error) {
		return pastAttendee{
			p.DisplayName, p.RoleName().In(c.Language), p.RealName, p.Email, p.MaskedPhone(), p.Address, p.Client, p.JoinedAt, p.LeftAt, int(p.Time.Seconds()),
		}, nil
	})
}

type pastAbsentee struct {
	Name     string `json:"name"`
	Email    string `json:"email,omitempty" doc:"Of someone who was invited by their address, or who registered."`
	Optional bool   `json:"optional"`
}

func (h *Handlers) listAbsent(c *rest.Call, in *runPeopleQuery) (rest.Page[pastAbsentee], error) {
	absent, err := h.Past.Absent(c.Caller(), in.ID, in.Run, in.Keywords)
	if err != nil {
		return rest.Page[pastAbsentee]{}, err
	}
	return rest.PageOfSeq(slices.Values(absent), in.Paging, func(a past.Absentee) (pastAbsentee, error) { return pastAbsentee(a), nil })
}
