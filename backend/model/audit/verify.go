package audit

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

// ErrCheckpoint refuses a checkpoint that is not in the form of [Link.String].
var ErrCheckpoint = fault.Define(fault.Invalid, "bad_checkpoint", "校验点的格式为“编号:哈希值”，请完整粘贴", "A checkpoint is an entry’s number, a colon and its hash; please paste all of it")

// String returns the link as a checkpoint, which somebody can note elsewhere and check later.
func (l Link) String() string { return l.ID.String() + ":" + l.Hash }

var checkpointShape = regexp.MustCompile(`^([1-9]\d{0,17}):([0-9a-f]{64})$`)

// ParseCheckpoint reads what [Link.String] wrote. Empty text is the zero link.
func ParseCheckpoint(text string) (Link, error) {
	if text = strings.ToLower(strings.TrimSpace(text)); text == "" {
		return Link{}, nil
	}
	parts := checkpointShape.FindStringSubmatch(text)
	if parts == nil {
		return Link{}, ErrCheckpoint
	}
	id, err := strconv.ParseUint(parts[1], 10, 64)
	return Link{store.ID(id), parts[2]}, err
}

// Flaw is the way in which a log fails verification.
type Flaw string

// The flaws.
const (
	Changed   Flaw = "changed"
	Missing   Flaw = "missing"
	Inserted  Flaw = "inserted"
	Hidden    Flaw = "hidden"
	HeldFlaw  Flaw = "held"
	Rewritten Flaw = "rewritten"
)

// Report is the result of [Verify].
type Report struct {
	Entries int       // how many were found to be in order
	Oldest  store.ID  // where the unbroken chain starts, which is after any entries that only a hold has kept
	Since   time.Time // the time of that entry
	Newest  Link      // the last entry that was found to be in order

	Flaw Flaw     // "" if the log is intact
	Bad  store.ID // the first entry with a flaw

	CheckpointFound bool // It is false if none was given, or retention has deleted its entry.
}

// Problem describes the flaw.
func (r Report) Problem() fault.Text {
	id := r.Bad.String()
	return map[Flaw]fault.Text{
		Changed:   fault.NewText("第 "+id+" 条日志被修改、替换或调换了顺序", "Entry "+id+" has been changed, replaced or moved"),
		Missing:   fault.NewText("从第 "+id+" 条起有日志被删除", "Entries have been removed, starting with entry "+id),
		Inserted:  fault.NewText("第 "+id+" 条日志不是由服务器写入的", "Entry "+id+" was not written by the server"),
		Hidden:    fault.NewText("第 "+id+" 条日志被从列表中隐藏", "Entry "+id+" has been hidden from the list"),
		HeldFlaw:  fault.NewText("第 "+id+" 条及之前因法律保全而保留的日志有增删", "Entries up to "+id+", which a legal hold has kept, have been removed or added"),
		Rewritten: fault.NewText("第 "+id+" 条日志与校验点不符：日志被改写，或恢复自更早的备份", "Entry "+id+" does not match the checkpoint: the log has been rewritten, or restored from an earlier backup"),
	}[r.Flaw]
}

// Verify checks the whole log, and that it passes through the checkpoint unless that is zero. It reads a few entries at
// a time, each lot in a transaction of its own, so that writes and retention go on meanwhile.
func Verify(ctx context.Context, db *store.DB, checkpoint Link) (Report, error) {
	v := verifier{checkpoint: checkpoint}
	err := db.View(v.checkKept)
	for err == nil && v.Flaw == "" && !v.done {
		err = errors.Join(ctx.Err(), db.View(v.checkNext))
	}
	return v.Report, err
}

type verifier struct {
	Report
	checkpoint Link
	done       bool
}

func (v *verifier) fail(flaw Flaw, id store.ID) {
	if v.Flaw == "" {
		v.Flaw, v.Bad = flaw, id
	}
}

// pass compares a link of the chain with the checkpoint.
func (v *verifier) pass(link Link) {
	if link.ID == 0 || link.ID != v.checkpoint.ID {
		return
	}
	if v.CheckpointFound = link == v.checkpoint; !v.CheckpointFound {
		v.fail(Rewritten, link.ID)
	}
}

// checkKept checks the entries before the start of the chain.
func (v *verifier) checkKept(tx *store.Tx) error {
	from, err := start.Get(tx)
	var found anchor
	for next := Entries.After(tx, 0, 1); next != nil && next[0] <= from.ID && v.Flaw == ""; next = Entries.After(tx, next[0], 1) {
		switch e, unreadable := Entries.Get(tx, next[0]); {
		case from.Kept == 0:
			v.fail(Inserted, next[0])
		case unreadable != nil || e.ID != next[0] || e.Hash != e.sum(e.Prev):
			v.fail(Changed, next[0])
		default:
			v.accept(tx, e)
			found.count(e, 1)
		}
	}
	if found.Kept != from.Kept || !bytes.Equal(found.KeptSum, from.KeptSum) {
		v.fail(HeldFlaw, from.ID)
	}
	return err
}

func (v *verifier) accept(tx *store.Tx, e *Entry) {
	if !Entries.HasDigest(tx, e.ID) {
		v.fail(Hidden, e.ID)
	}
	if v.pass(Link{e.ID, e.Hash}); v.Flaw == "" {
		v.Entries++
	}
}

// checkNext checks the next entries of the chain, and its end if they reach that.
func (v *verifier) checkNext(tx *store.Tx) error {
	from, startErr := start.Get(tx)
	last, lastErr := newest.Get(tx)
	if err := errors.Join(startErr, lastErr); err != nil {
		return err
	}
	if from.ID > v.Newest.ID { // This is the first lot, or retention has overtaken us.
		v.Newest, v.Oldest = from.Link, 0
		v.pass(from.Link)
	}
	ids := Entries.After(tx, v.Newest.ID, step)
	for _, id := range ids {
		e, unreadable := Entries.Get(tx, id)
		linked := unreadable == nil && e.ID == id && e.Hash == e.sum(v.Newest.Hash)
		switch {
		case !linked && id > v.Newest.ID+1 && v.Newest.ID < last.ID:
			v.fail(Missing, v.Newest.ID+1)
		case id > last.ID:
			v.fail(Inserted, id)
		case !linked:
			v.fail(Changed, id)
		default:
			v.accept(tx, e)
		}
		if v.Flaw != "" {
			return nil
		}
		if v.Newest = (Link{id, e.Hash}); v.Oldest == 0 {
			v.Oldest, v.Since = id, e.At
		}
	}
	switch v.done = len(ids) < step; {
	case !v.done:
	case v.Newest.ID < max(last.ID, Entries.LastID(tx)):
		v.fail(Missing, v.Newest.ID+1)
	case v.Newest != last:
		v.fail(Changed, last.ID)
	case v.checkpoint.ID > last.ID:
		v.fail(Rewritten, v.checkpoint.ID)
	}
	return nil
}
