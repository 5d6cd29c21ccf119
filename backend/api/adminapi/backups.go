package adminapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/workflow/backups"
)

func (h *Handlers) backupRoutes() {
	rest.Handle(h.Router, "GET /backups", rest.Admins, "Read the schedule of backups, and list the last ones", h.readBackups)
	rest.Handle(h.Router, "POST /backups", rest.Admins, "Start a backup, unless one is being made", h.startBackup)
	rest.Handle(h.Router, "PATCH /backups/schedule", rest.Admins, "Change the schedule of backups", h.editBackupSchedule)
	rest.Handle(h.Router, "PUT /backups/recipient", rest.Owner, "Set or remove the public key that backups are encrypted to", h.setBackupRecipient)
}

type backupSchedule struct {
	Enabled    bool              `json:"enabled"`
	Frequency  backups.Frequency `json:"frequency" enum:"sixHours,twelveHours,daily,weekly"`
	Weekday    time.Weekday      `json:"weekday" doc:"For weekly backups. 0 is Sunday."`
	Time       string            `json:"time" doc:"As 03:00. More frequent backups are counted from it."`
	Timezone   string            `json:"timezone"`
	Keep       int               `json:"keep"`
	Recordings bool              `json:"recordings"`
}

// backupScheduleChange is [backupSchedule] where a field that is left out stays as it is.
type backupScheduleChange struct {
	Enabled    *bool              `json:"enabled,omitempty"`
	Frequency  *backups.Frequency `json:"frequency,omitempty" enum:"sixHours,twelveHours,daily,weekly"`
	Weekday    *time.Weekday      `json:"weekday,omitempty" minimum:"0" maximum:"6"`
	Time       *string            `json:"time,omitempty" maxLength:"5"`
	Timezone   *string            `json:"timezone,omitempty" maxLength:"64"`
	Keep       *int               `json:"keep,omitempty" minimum:"1" maximum:"365"`
	Recordings *bool              `json:"recordings,omitempty"`
}

type backupRecipient struct {
	Recipient string `json:"recipient" maxLength:"2000" doc:"An age public key, or empty for backups that are not encrypted."`
}

type backupRun struct {
	At         time.Time `json:"at"`
	File       string    `json:"file" doc:"Its name in the folder, or empty if it failed."`
	Size       int64     `json:"size" doc:"In bytes."`
	Manual     bool      `json:"manual"`
	Encrypted  bool      `json:"encrypted"`
	Recordings bool      `json:"recordings"`
	Missing    bool      `json:"missing" doc:"The file is no longer in the folder."`
	Problem    string    `json:"problem" doc:"Why it failed. If this is empty, it was restored on trial."`
}

type backupsView struct {
	Schedule  backupSchedule `json:"schedule"`
	Recipient string         `json:"recipient"`
	Folder    string         `json:"folder" doc:"Set by --backup-folder."`
	SameDisk  bool           `json:"sameDisk" doc:"The folder is on the file system of the data folder."`
	Running   bool           `json:"running"`
	Next      time.Time      `json:"next,omitzero"`
	Runs      []backupRun    `json:"runs" doc:"Newest first."`
}

func (h *Handlers) readBackups(c *rest.Call, _ *rest.None) (backupsView, error) {
	o, err := h.Backups.Overview(c.Caller())
	p := o.Plan
	return backupsView{
		Schedule:  backupSchedule{p.Enabled, p.Frequency, p.Weekday, p.Time, p.Timezone, p.Keep, p.Recordings},
		Recipient: p.Recipient, Folder: h.Backups.Place(), SameDisk: h.Backups.SameDisk(), Running: o.Running, Next: o.Next,
		Runs: rest.Map(o.Runs, func(r backups.Run) backupRun {
			return backupRun{r.At, r.File, r.Size, r.Manual, r.Encrypted, r.Recordings, o.Missing[r.File], r.Problem.In(c.Language)}
		}),
	}, err
}

func (h *Handlers) startBackup(c *rest.Call, _ *rest.None) (rest.None, error) {
	return rest.None{}, h.Backups.Start(c.Caller())
}

func (h *Handlers) editBackupSchedule(c *rest.Call, in *rest.Body[backupScheduleChange]) (rest.None, error) {
	return rest.None{}, h.Backups.Edit(c.Caller(), backups.Change(in.Body))
}

func (h *Handlers) setBackupRecipient(c *rest.Call, in *rest.Body[backupRecipient]) (rest.None, error) {
	return rest.None{}, h.Backups.SetRecipient(c.Caller(), in.Body.Recipient)
}
