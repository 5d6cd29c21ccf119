package api_test

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/speechtest"
)

// The host, Ann and Bob are in every room of the table. In the breakout Bob stays behind in the main room, and in the
// webinar both he and Ann are viewers. A cell names who notices what the row does, or else says how it is refused.
const (
	allThree  = "host ann bob"
	notBob    = "host ann"
	refusedAs = "refused: "
)

// A roomRow is one thing that people do in a room. After the server has restarted, all but those in lost still notice it.
type roomRow struct {
	name                       string
	play                       func(*scene)
	meeting, breakout, webinar string
	lost                       string
}

var roomTable = []roomRow{
	// name, play, meeting, breakout, webinar, lost
	{"Ann writes", annWrites, allThree, notBob, allThree, ""},
	{"the host writes to Bob", hostWritesToBob, "host bob", "host bob", "host bob", ""},
	{"the host broadcasts", hostBroadcasts, allThree, allThree, allThree, ""},
	{"Ann sends a file", sendsFile("ann"), allThree, notBob, refusedAs + "forbidden", ""},
	{"the host sends a file", sendsFile("host"), allThree, notBob, allThree, ""},
	{"Ann reacts", annReacts, allThree, notBob, notBob, allThree},
	{"Ann raises her hand", annRaisesHerHand, allThree, notBob, notBob, ""},
	{"Ann votes", annVotes, allThree, allThree, allThree, ""},
	{"Ann asks a question", annAsks, refusedAs + "not_a_webinar", refusedAs + "not_a_webinar", allThree, ""},

	{"Ann edits the notes", editsNotes("ann"), allThree, allThree, refusedAs + "forbidden", ""},
	{"the host edits the notes", editsNotes("host"), allThree, allThree, allThree, ""},
	{"Ann draws on the board", drawsOnBoard("ann"), allThree, notBob, refusedAs + "forbidden", ""},
	{"the host draws on the board", drawsOnBoard("host"), allThree, notBob, allThree, ""},
	{"Ann annotates", annotates("ann"), allThree, notBob, refusedAs + "forbidden", ""},
	{"the host annotates", annotates("host"), allThree, notBob, allThree, ""},

	{"Cai waits", caiWaits, "host", "host", "host", ""},
	{"the host admits Cai", hostAdmitsCai, allThree, "host bob", "host", ""},
	{"the host removes Cai", hostRemovesCai, "host door", "host door", "host door", ""},
	{"the host locks the room", hostLocks, allThree + " door", allThree + " door", allThree + " door", ""},
	{"Ann becomes a co-host", annBecomesCoHost, allThree, notBob, refusedAs + "seat_not_found", ""},
	{"Ann joins the panel", annJoinsThePanel, refusedAs + "not_a_webinar", refusedAs + "not_a_webinar", allThree, ""},
	{"the host plans breakouts", hostPlansBreakouts, allThree, allThree, refusedAs + "not_a_meeting", ""},

	// The caller is beside Ann, except where she speaks: there the caller is in the main room.
	{"the host records locally", hostRecordsLocally, allThree + " caller", notBob + " caller", allThree + " caller", "caller"},
	{"the host records in the cloud", hostRecordsInTheCloud, allThree + " caller", allThree, allThree + " caller", "caller"},
	{"a caller speaks", callerSpeaks, allThree, notBob, allThree, allThree},
	{"Ann speaks", annSpeaks, "host bob caller recording", "host", "host bob caller recording", "caller"},
	{"Ann is captioned", annIsCaptioned, allThree + " transcript", notBob, allThree + " transcript", ""},
	{"the host streams", hostStreams, allThree + " caller", allThree, allThree + " caller", allThree + " caller"},
}

func TestEveryRoomFeatureInEverySetting(t *testing.T) { testRoomTable(t) }

// cellsAtOnce keeps the cells that send audio from starving each other on a small machine.
const cellsAtOnce = 6

// testRoomTable plays every cell on one server, restarts that once, and looks at every cell again. The desktop app's
// column is a meeting that everyone reaches through the app's gateway.
func testRoomTable(t *testing.T, adjust ...func(*server.Config)) {
	t.Parallel()
	x := startExchange(t, append(adjust, func(c *server.Config) { c.SeatGrace = time.Hour })...)
	x.Config.SIP.Address = x.address
	x.Owner.Call("PUT /settings/speech", fields{"url": speechtest.Start(t, answerChat).URL}).OK()
	stage, app := newStage(x), startDesktopApp(t, x.URL)

	var cells, played sync.WaitGroup
	turns, restarted := make(chan struct{}, cellsAtOnce), make(chan struct{})
	for _, row := range roomTable {
		for setting, want := range map[string]string{"meeting": row.meeting, "breakout": row.breakout, "webinar": row.webinar, "desktop app": row.meeting} {
			turns <- struct{}{}
			played.Add(1)
			cells.Go(func() {
				endTurn := sync.OnceFunc(func() { <-turns; played.Done() })
				defer endTurn() // A cell that fails, or that -run leaves out, must not hold the others up.
				t.Run(row.name+"/"+setting, func(t *testing.T) {
					sc := stage.open(t, setting, app)
					row.play(sc)
					if reason, refused := strings.CutPrefix(want, refusedAs); refused || sc.refused != "" {
						require.Equal(t, reason, sc.refused)
						return
					}
					sc.noticedBy(strings.Fields(want), "at first")
					endTurn()
					<-restarted
					turns <- struct{}{}
					defer func() { <-turns }()
					sc.comeBack()
					lost := func(name string) bool { return slices.Contains(strings.Fields(row.lost), name) }
					sc.noticedBy(slices.DeleteFunc(strings.Fields(want), lost), "after a restart")
				})
			})
		}
	}
	played.Wait()
	defer cells.Wait()
	defer close(restarted)
	x.Restart()
}

// noticedBy waits until exactly these witnesses have noticed. The room then catches up with everyone and it looks again,
// so that a message that is only late cannot pass for one that was never sent.
func (sc *scene) noticedBy(want []string, when string) {
	var got atomic.Value
	defer func() {
		if sc.t.Failed() {
			sc.t.Logf("%s, it should be noticed by %v, and was by %v", when, want, got.Load())
		}
	}()
	slices.Sort(want)
	exactly := func() bool {
		var now []string
		for name, noticed := range sc.witnesses {
			if noticed() {
				now = append(now, name)
			}
		}
		slices.Sort(now)
		got.Store(now)
		return slices.Equal(want, now)
	}
	for range 2 {
		apitest.Until(sc.t, "the right witnesses notice", exactly)
		for _, p := range sc.cast() {
			p.catchUp()
		}
	}
	sc.finishAct()
}
