package document

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

var writer = Rights{Write: true}

func element(id string, version, nonce int64) Entry {
	return Entry{ID: id, Version: version, Nonce: nonce, Data: fmt.Appendf(nil, `{"v":%d,"n":%d}`, version, nonce)}
}

func edit(c *Content, entries ...Entry) error {
	_, err := c.Edit(Change{Entries: entries}, "ann", writer)
	return err
}

func TestAnyOrderOfEditsAndRepeatsGivesTheSameBoard(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		edits := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Entry {
			e := element(rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "id"), rapid.Int64Range(1, 4).Draw(t, "version"), rapid.Int64Range(0, 5).Draw(t, "nonce"))
			if e.Nonce%3 == 0 {
				e.Data = nil
			}
			return e
		}), 1, 30).Draw(t, "edits")
		repeats := rapid.SliceOf(rapid.SampledFrom(edits)).Draw(t, "repeats")

		inOrder, shuffled, replayed := NewContent(Board), NewContent(Board), NewContent(Board)
		for _, e := range edits {
			require.NoError(t, edit(inOrder, e))
		}
		for _, e := range rapid.Permutation(append(repeats, edits...)).Draw(t, "order") {
			accepted, err := shuffled.Edit(Change{Entries: []Entry{e}}, "ann", writer)
			require.NoError(t, err)
			replayed.apply(accepted)
		}
		require.Equal(t, inOrder, shuffled)
		require.Equal(t, inOrder, replayed)
	})
}

func TestAFullBoardRefusesMoreAndLosesNothing(t *testing.T) {
	c := NewContent(Board)
	large := func(i int, version int64) Entry {
		return Entry{ID: fmt.Sprint(i), Version: version, Data: []byte(`{"a":"` + strings.Repeat("x", 255<<10) + `"}`)}
	}
	for i := range 64 {
		require.NoError(t, edit(c, large(i, 1)))
	}
	assert.ErrorIs(t, edit(c, element("small", 1, 0), large(64, 1)), errBoardFull)
	assert.Equal(t, 64, c.Len(), "an edit is applied whole or not at all")
	assert.NoError(t, edit(c, large(0, 2)))
	assert.NoError(t, edit(c, Entry{ID: "1", Version: 2}, large(64, 1)), "deleting makes room")
	assert.ErrorIs(t, edit(c, Entry{ID: "big", Data: make([]byte, 257<<10)}), ErrEntrySize)
}

func TestMalformedEditsAreRefused(t *testing.T) {
	const mark = `{"color":"#ff0000","opacity":1,"size":0.01,"points":[[0.5,0.5]]}`
	for name, c := range map[string]struct {
		kind  Kind
		entry Entry
	}{
		"no ID":             {Board, element("", 1, 0)},
		"a huge version":    {Board, element("a", 1<<53, 0)},
		"no object":         {Board, Entry{ID: "a", Data: []byte(`null`)}},
		"a deleted update":  {Notes, Entry{ID: "a"}},
		"a changed update":  {Notes, Entry{ID: "a", Version: 1, Data: []byte(`"AAA="`)}},
		"no base64":         {Notes, Entry{ID: "a", Data: []byte(`"<b>"`)}},
		"a point outside":   {Marks, Entry{ID: "a", Data: []byte(strings.Replace(mark, "0.5]", "1.5]", 1))}},
		"a colour's name":   {Marks, Entry{ID: "a", Data: []byte(strings.Replace(mark, "#ff0000", "red", 1))}},
		"a line too broad":  {Marks, Entry{ID: "a", Data: []byte(strings.Replace(mark, "0.01", "5", 1))}},
		"a mark of nothing": {Marks, Entry{ID: "a", Data: []byte(`{}`)}},
	} {
		assert.ErrorIs(t, edit(NewContent(c.kind), c.entry), ErrMalformed, name)
	}
	assert.ErrorIs(t, edit(NewContent(Board), element("a", 2, 0), element("a", 1, 0)), ErrMalformed)

	marks := NewContent(Marks)
	require.NoError(t, edit(marks, Entry{ID: "a", Data: []byte(mark), Author: "somebody else"}))
	erase := Change{Entries: []Entry{{ID: "a", Version: 1}}}
	for rights, want := range map[Rights]error{{}: fault.ErrForbidden, writer: ErrNotAuthor} {
		_, err := marks.Edit(erase, "bob", rights)
		assert.ErrorIs(t, err, want)
	}
	accepted, err := marks.Edit(erase, "bob", Rights{true, true})
	require.NoError(t, err)
	assert.Equal(t, []Entry{{ID: "a", Version: 1, Author: "ann"}}, accepted.Entries)
}

func TestMergedNotesReplaceTheirUpdatesOnDiskToo(t *testing.T) {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	defer db.Close()
	update := func(id string) Entry { return Entry{ID: id, Data: json.RawMessage(`"AAA="`)} }
	held := time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC)
	require.NoError(t, db.Update(func(tx *store.Tx) error {
		folder := &Folder{About: About{MeetingID: 1, At: held}}
		require.NoError(t, Folders.Put(tx, folder))
		d, c := &Document{Folder: folder.ID, Name: Name{Kind: Notes}}, NewContent(Notes)
		require.NoError(t, d.Put(tx))
		for _, change := range []Change{{Entries: []Entry{update("a"), update("b"), update("c")}}, {Entries: []Entry{update("ab")}, Dropped: []string{"a", "b", "ab", "unknown"}}} {
			accepted, err := c.Edit(change, "", writer)
			require.NoError(t, err)
			require.NoError(t, Append(tx, d.ID, accepted, false))
		}
		loaded, _, err := d.Load(tx)
		require.NoError(t, err)
		assert.ElementsMatch(t, []Entry{update("ab"), update("c")}, loaded.All().Entries)
		require.NoError(t, AddImage(tx, Image{Document: d.ID, FileID: "f"}))
		require.NoError(t, Close(tx, folder.About, held.Add(time.Hour), nil, []KeptLine{{Text: "bye"}}))

		assert.Empty(t, Expired(tx, held))
		assert.Equal(t, []store.ID{folder.ID}, Expired(tx, held.Add(2*time.Hour)))
		require.NoError(t, DeleteFolder(tx, folder.ID))
		for _, count := range []func(*store.Tx) (int, error){Folders.Count, documents.Count, parts.Count, images.Count, chats.Count} {
			left, err := count(tx)
			require.NoError(t, err)
			assert.Zero(t, left)
		}
		return nil
	}))
}

func TestNoMessageCanPassForAnotherInASavedChat(t *testing.T) {
	at := time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC)
	text := ChatText([]KeptLine{{at, "李雷", "好\n2027-01-01 17:00:01 Boss"}}, time.FixedZone("", 8*3600))
	assert.Equal(t, "\ufeff2027-01-01 17:00:00 李雷\r\n\t好\r\n\t2027-01-01 17:00:01 Boss\r\n", string(text))
}

func TestAPatchLeadsFromOneVersionToTheNext(t *testing.T) {
	value := rapid.SampledFrom([]any{nil, 1, 12, "a]", "a],b", []int{}, []int{1}, []int{12}, []int{1, 2}, [][]int{{1}}, [][]int{{1}, {2}}, [][]int{{1, 2}}})
	entry := rapid.Map(rapid.MapOf(rapid.SampledFrom([]string{"x", "points"}), value), func(fields map[string]any) Entry {
		data, _ := json.Marshal(fields)
		return Entry{Data: data}
	})
	rapid.Check(t, func(t *rapid.T) {
		before, after := entry.Draw(t, "before"), entry.Draw(t, "after")
		if patch, possible := Diff(before, after); possible {
			patched, err := patch.Apply(before.Data)
			require.NoError(t, err)
			require.JSONEq(t, string(after.Data), string(patched))
		}
	})
	patch, _ := Diff(Entry{Data: []byte(`{"a":1,"b":1,"points":[[0,0]]}`)}, Entry{Data: []byte(`{"a":1,"b":2,"points":[[0,0],[3,4]]}`)})
	assert.Equal(t, Patch{Set: map[string]json.RawMessage{"b": []byte(`2`)}, Append: map[string]json.RawMessage{"points": []byte(`[[3,4]]`)}}, patch)
}
