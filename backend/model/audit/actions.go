package audit

import (
	"strings"

	"meetclub/backend/base/fault"
)

// Action is what was done, as "kind.what".
type Action string

// Kind is a family of actions.
type Kind string

// Kind returns "signIn", "change", "export" or "meeting".
func (a Action) Kind() Kind {
	kind, _, _ := strings.Cut(string(a), ".")
	return Kind(kind)
}

// Name is the action as people read it.
func (a Action) Name() fault.Text { return names[a] }

var names = map[Action]fault.Text{}

func define(a Action, chinese, english string) Action {
	names[a] = fault.NewText(chinese, english)
	return a
}

// The actions.
var (
	SignedIn     = define("signIn.ok", "登录", "Signed in")
	SignInFailed = define("signIn.failed", "登录失败", "Failed to sign in")
	LockedOut    = define("signIn.locked", "账号被锁定", "Was locked out")
	Registered   = define("signIn.registered", "注册", "Registered")

	AddedUser       = define("change.userAdded", "添加用户", "Added a user")
	EditedUser      = define("change.userEdited", "修改用户", "Edited a user")
	DeletedUser     = define("change.userDeleted", "删除用户", "Deleted a user")
	UnlockedUser    = define("change.userUnlocked", "解锁用户", "Unlocked a user")
	ImportedUsers   = define("change.usersImported", "导入用户", "Imported users")
	SyncedDirectory = define("change.directorySynced", "同步目录", "Synced the directory")
	ResetPassword   = define("change.passwordReset", "重置密码", "Reset a password")
	ChangedPassword = define("change.passwordChanged", "修改密码", "Changed their password")
	SetSecondFactor = define("change.secondFactor", "修改两步验证", "Changed two-step verification")
	DisabledDormant = define("change.dormantDisabled", "停用长期未使用的账号", "Disabled a dormant account")
	AddedPasskey    = define("change.passkeyAdded", "添加通行密钥", "Added a passkey")
	RemovedPasskey  = define("change.passkeyRemoved", "删除通行密钥", "Removed a passkey")
	HandedOver      = define("change.ownerChanged", "转让所有权", "Handed ownership over")
	AddedGroup      = define("change.groupAdded", "添加企业", "Added an enterprise")
	EditedGroup     = define("change.groupEdited", "修改企业", "Edited an enterprise")
	DeletedGroup    = define("change.groupDeleted", "删除企业", "Deleted an enterprise")

	LinkedIdentity   = define("change.identityLinked", "关联外部身份", "Linked an identity")
	UnlinkedIdentity = define("change.identityUnlinked", "解除身份关联", "Unlinked an identity")

	AddedDepartment   = define("change.departmentAdded", "添加部门", "Added a department")
	EditedDepartment  = define("change.departmentEdited", "修改部门", "Edited a department")
	MergedDepartment  = define("change.departmentMerged", "合并部门", "Merged a department")
	DeletedDepartment = define("change.departmentDeleted", "删除部门", "Deleted a department")

	ChangedPolicy   = define("change.policy", "修改会议策略", "Changed meeting policy")
	ChangedSettings = define("change.settings", "修改系统设置", "Changed settings")
	SavedWebhook    = define("change.webhookSaved", "保存 Webhook", "Saved a webhook")
	ResentWebhook   = define("change.webhookResent", "重新推送 Webhook", "Sent a webhook event again")
	DeletedWebhook  = define("change.webhookDeleted", "删除 Webhook", "Deleted a webhook")
	StartedBackup   = define("change.backupStarted", "手动备份", "Started a backup")
	MadeToken       = define("change.tokenMade", "创建 API 令牌", "Made an API token")
	RevokedToken    = define("change.tokenRevoked", "撤销 API 令牌", "Revoked an API token")
	EndedMeeting    = define("change.meetingEnded", "结束会议", "Ended a meeting")

	SetDelegates   = define("change.delegates", "修改日程代理人", "Changed their delegates")
	ScheduledFor   = define("change.scheduledFor", "代他人预定会议", "Scheduled a meeting for someone")
	RescheduledFor = define("change.rescheduledFor", "代他人修改会议", "Changed a meeting for someone")
	CancelledFor   = define("change.cancelledFor", "代他人取消会议", "Cancelled a meeting for someone")
	SavedPlace     = define("change.placeSaved", "保存会议室", "Saved a place")
	DeletedPlace   = define("change.placeDeleted", "删除会议室", "Deleted a place")

	SharedRecording   = define("change.recordingShared", "修改录制的分享", "Changed who sees a recording")
	RestoredRecording = define("change.recordingRestored", "恢复录制", "Restored a recording")
	DeletedRecording  = define("change.recordingDeleted", "删除录制", "Deleted a recording")

	SharedTranscript     = define("change.transcriptShared", "修改转写的分享", "Changed who sees a transcript")
	RestoredTranscript   = define("change.transcriptRestored", "恢复转写", "Restored a transcript")
	DeletedTranscript    = define("change.transcriptDeleted", "删除转写", "Deleted a transcript")
	CorrectedTranscript  = define("change.transcriptCorrected", "修改转写", "Corrected a transcript")
	TranscribedRecording = define("change.recordingTranscribed", "转写录制", "Had a recording transcribed")
	DraftedMinutes       = define("change.minutesDrafted", "生成会议纪要", "Had minutes written")

	DeletedMaterials = define("change.materialsDeleted", "删除会议资料", "Deleted a meeting’s materials")

	Admitted          = define("meeting.admitted", "准入参会人", "Admitted someone")
	SentBack          = define("meeting.sentBack", "移至等候室", "Sent someone to the waiting room")
	Removed           = define("meeting.removed", "移出参会人", "Removed someone")
	AllowedBack       = define("meeting.allowedBack", "允许重新入会", "Allowed someone back")
	InvitedByCall     = define("meeting.invited", "呼叫邀请入会", "Invited someone by a call")
	CalledOut         = define("meeting.calledOut", "电话外呼", "Called a telephone")
	EndedCall         = define("meeting.callEnded", "外呼结束", "A call out ended")
	SetRole           = define("meeting.role", "修改会中角色", "Changed someone’s role")
	ClaimedHost       = define("meeting.hostClaimed", "收回主持人", "Claimed the host’s role")
	SetLock           = define("meeting.lock", "锁定或解锁会议", "Locked or unlocked a meeting")
	SetWaitingRoom    = define("meeting.waitingRoom", "开关等候室", "Switched the waiting room")
	SetCloudRecording = define("meeting.recording", "云录制", "Cloud recording")
	SetLocalRecording = define("meeting.localRecording", "本地录制", "Local recording")
	AllowedRecording  = define("meeting.recordingAllowed", "修改本地录制权限", "Changed who may record")
	SetTranscript     = define("meeting.transcript", "保存转写", "Saving a transcript")
	SetStream         = define("meeting.stream", "直播推流", "Live stream")
	EndedForAll       = define("meeting.ended", "结束全体会议", "Ended a meeting for all")
	ErasedPerson      = define("change.personErased", "清除个人数据", "Erased a person’s data")
	PlacedHold        = define("change.holdPlaced", "设置法律保全", "Placed a legal hold")
	LiftedHold        = define("change.holdLifted", "解除法律保全", "Lifted a legal hold")
	ExportedPerson    = define("export.person", "导出个人数据", "Exported a person’s data")

	ViewedTranscript     = define("export.transcriptViewed", "查看转写", "Read a transcript")
	DownloadedTranscript = define("export.transcript", "导出转写", "Exported a transcript")
	SearchedTranscripts  = define("export.transcriptsSearched", "搜索转写", "Searched transcripts")
	SentMinutes          = define("export.minutes", "发送会议纪要", "Sent minutes")

	ViewedRecording     = define("export.recordingViewed", "观看录制", "Watched a recording")
	DownloadedRecording = define("export.recording", "下载录制", "Downloaded a recording")
	ExportedUsers       = define("export.users", "导出用户", "Exported users")
	ExportedAttendance  = define("export.records", "导出参会记录", "Exported attendance records")
	ExportedUsage       = define("export.usage", "导出用量统计", "Exported usage")
	ExportedAudit       = define("export.audit", "导出审计日志", "Exported the audit log")
)
