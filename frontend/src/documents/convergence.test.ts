import * as prng from 'lib0/prng'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { FakeWebSocket } from '@/api/fakeWebSocket'
import { BoardSync } from './board'
import { MarkEditor } from './markEditor'
import { notesField, notesOf, pendingAgenda } from './notes'
import { SharedDocument, supersedes } from './sharedDocument'

/** The document socket's rules, with a disk that lags behind, and a network that the test moves by hand. */
class Server {
  memory = new Map()
  disk = new Map()
  members = new Map<FakeWebSocket, { read: number; applied: number; outbox: unknown[][]; writes: boolean }>()
  full = false

  constructor(readonly agenda = '') {}

  get sockets() {
    return FakeWebSocket.all.filter(({ readyState }) => readyState !== FakeWebSocket.CLOSED)
  }

  /** Reads one message from a socket, and delivers one to it. */
  step(socket: FakeWebSocket) {
    if (socket.readyState === FakeWebSocket.CONNECTING) socket.accept()
    const member = this.members.get(socket) ?? {
      read: 0,
      applied: 0,
      outbox: [],
      writes: socket.sent[0].data.seatKey !== 'reader',
    }
    this.members.set(socket, member)
    const { type, data } = socket.sent[member.read] ?? {}
    if (type) member.read++
    if (type === 'open') {
      const opened = {
        member: FakeWebSocket.all.indexOf(socket) + 1,
        rights: { write: member.writes },
        agenda: this.agenda,
      }
      member.outbox.push(['changes', { entries: [...this.memory.values()] }], ['opened', opened])
    }
    if (type === 'ping') member.outbox.push(['pong'])
    if (type === 'edit' && data.number) this.edit(member, data)
    if (member.outbox.length > 0) socket.receive(...structuredClone(member.outbox.shift()))
  }

  edit(member, { number, entries, dropped }) {
    if (this.full) return member.outbox.push(['refused', { number, msg: 'It is full' }])
    const accepted = entries.filter(
      (entry) => !this.memory.has(entry.id) || supersedes(entry, this.memory.get(entry.id)),
    )
    for (const entry of accepted) this.memory.set(entry.id, entry)
    for (const id of dropped) this.memory.delete(id)
    member.applied = number
    for (const { outbox } of this.members.values()) outbox.push(['changes', { entries: accepted, dropped }])
  }

  save(compact = false) {
    this.disk = new Map(this.memory)
    for (const { applied, outbox } of this.members.values())
      if (applied) outbox.push(['saved', { number: applied, compact }])
  }

  kill() {
    this.memory = new Map(this.disk)
    for (const socket of this.sockets) socket.drop()
  }

  settle() {
    for (let round = 0; round < 40; round++) {
      vi.advanceTimersByTime(100)
      for (const socket of this.sockets) {
        do this.step(socket)
        while (this.members.get(socket).outbox.length > 0 || this.members.get(socket).read < socket.sent.length)
      }
      this.save()
    }
  }

  /** Lets edits, delays, dropped connections and crashes happen in a random order, and then lets everything arrive. */
  shuffle(random, edit: () => void, compacts = false) {
    const onSocket = (act) => () => this.sockets.length > 0 && act(prng.oneOf(random, this.sockets))
    const mishaps = [
      onSocket((socket) => socket.drop()),
      () => this.kill(),
      () => this.save(compacts),
      () => this.save(),
    ]
    const usual = [
      edit,
      () => vi.advanceTimersByTime(prng.int32(random, 1, 150)),
      ...Array(5).fill(onSocket((socket) => this.step(socket))),
    ]
    for (let i = 0; i < 400; i++) prng.oneOf(random, prng.int32(random, 0, 11) ? usual : mishaps)()
    this.settle()
  }
}

let documents: SharedDocument<unknown>[]
function open(seatKey = 'writer') {
  documents.push(new SharedDocument(() => ({ kind: 'notes', seatKey })))
  return documents.at(-1)
}

beforeEach(() => {
  vi.useFakeTimers()
  vi.stubGlobal('WebSocket', FakeWebSocket)
  FakeWebSocket.reset()
  documents = []
})

afterEach(() => {
  for (const shared of documents) shared.close()
  expect(vi.getTimerCount()).toBe(0)
  vi.useRealTimers()
})

const seeds = [...Array(40).keys()]

/** A scene that, like Excalidraw's, raises the version of an element whose place it has to repair. */
function openBoard(seatKey?: string) {
  let elements = []
  const replace = (next) => {
    elements = next.map((element, i) =>
      element.index === next[i - 1]?.index ? { ...element, versionNonce: Math.random() } : element,
    )
  }
  const shared = open(seatKey)
  const sync = new BoardSync(shared, {
    elements: () => elements,
    replace,
    restore: (element) => element,
    isEditing: () => false,
    isReady: () => true,
  })
  const change = (id, fields) => {
    const known =
      elements.find((element) => element.id === id) ?? elements[elements.push({ id, index: `a${elements.length}` }) - 1]
    Object.assign(known, fields, { versionNonce: Math.random() })
    sync.push()
  }
  return {
    shared,
    change,
    shown: () =>
      elements
        .filter(({ isDeleted }) => !isDeleted)
        .map(({ id, x }) => [id, x])
        .sort(),
  }
}

test.each(seeds)('everyone ends with the same board, with all that was drawn offline: seed %i', (seed) => {
  const [random, server] = [prng.create(seed), new Server()]
  const [writers, reader] = [[openBoard(), openBoard(), openBoard()], openBoard('reader')]
  server.settle()
  const drawn = []
  server.shuffle(random, () => {
    const [{ change }, x] = [prng.oneOf(random, writers), prng.int32(random, 0, 1000)]
    if (prng.bool(random)) change(prng.oneOf(random, ['a', 'b', 'c']), { x, isDeleted: x % 4 === 0 })
    else change(`new${drawn.push([`new${drawn.length + 1}`, x])}`, { x })
  })
  const late = openBoard()
  server.settle()
  expect(late.shown()).toEqual(expect.arrayContaining(drawn))
  for (const { shown, shared } of [...writers, reader])
    expect([shown(), shared.state.getState().unsaved]).toEqual([late.shown(), false])
})

const textOf = (notes) => notes.doc.getState().getText('typed')

test.each(seeds)('everyone ends with the same notes, with every character and one agenda: seed %i', (seed) => {
  const [random, server] = [prng.create(seed), new Server('Budget')]
  const [writers, reader] = [[notesOf(open()), notesOf(open()), notesOf(open())], notesOf(open('reader'))]
  server.settle()
  const typed = new Set()
  let release = () => {}
  const edit = () => {
    const notes = prng.oneOf(random, writers)
    const [text, action] = [textOf(notes), prng.int32(random, 0, 9)]
    const at = prng.int32(random, 0, text.length)
    if (action === 0) {
      release()
      release = notes.hold()
    } else if (action < 3 && at < text.length) {
      typed.delete(text.toString()[at])
      text.delete(at, 1)
    } else {
      const character = String.fromCodePoint(0x4e00 + ++count)
      typed.add(character)
      text.insert(at, character)
    }
  }
  let count = 0
  server.shuffle(random, edit, true)
  release()
  const late = notesOf(open())
  server.settle()
  expect([...textOf(late).toString()].sort()).toEqual([...typed].sort())
  for (const notes of [...writers, reader]) {
    expect(textOf(notes).toString()).toBe(textOf(late).toString())
    expect(notes.doc.getState().getXmlFragment(notesField).toString()).toBe(
      '<paragraph>Budget</paragraph><paragraph></paragraph>',
    )
  }
})

test('a reader who comes first is shown the agenda, until a writer begins the notes', () => {
  const [server, reader] = [new Server('Budget'), open('reader')]
  notesOf(reader)
  server.settle()
  expect([pendingAgenda(reader), server.memory.size]).toEqual(['Budget', 0])
  notesOf(open())
  server.settle()
  expect(pendingAgenda(reader)).toBeUndefined()
  expect(notesOf(reader).doc.getState().getXmlFragment(notesField).toString()).toContain('Budget')
})

test('a refused edit is taken back, and what was there stays', () => {
  const [server, board, refusals] = [new Server(), openBoard(), []]
  board.shared.listen((event) => event.type === 'refused' && refusals.push(event.message))
  server.settle()
  board.change('a', { x: 1 })
  server.settle()
  board.change('huge', { x: 'x'.repeat(2 << 20) })
  server.settle()
  server.full = true
  board.change('a', { x: 2 })
  board.change('b', { x: 2 })
  server.settle()
  expect(board.shown()).toEqual([['a', 1]])
  expect(refusals).toEqual([expect.stringMatching(/too large|太大/), 'It is full'])
})

test('after a refusal, the notes go on from what the server has', () => {
  const [server, notes, other] = [new Server(), notesOf(open()), notesOf(open())]
  for (const [word, full] of [
    ['kept ', false],
    ['lost ', true],
    ['later', false],
  ]) {
    server.settle()
    server.full = full
    textOf(notes).insert(textOf(notes).length, word)
  }
  server.settle()
  expect([notes, other].map((each) => textOf(each).toString())).toEqual(['kept later', 'kept later'])
})

test('one undo takes back a whole gesture, however long, and erasing spares other people’s marks', () => {
  const server = new Server()
  server.memory.set('0', { id: '0', version: 1, author: 'bob', data: { text: 'Bob’s' } })
  const editor = new MarkEditor(open(), 'ann')
  server.settle()
  const moveTo = editor.draw('pen', '#ff0000', [0, 0], 1)
  for (let i = 1; i <= 1500; i++) moveTo([i / 1500, 0])
  const lengths = () =>
    editor.marks
      .values()
      .map(({ points }) => points?.length)
      .sort()
  expect(lengths()).toEqual([1000, 502, undefined])
  editor.erase()(() => true)
  expect(lengths()).toEqual([undefined])
  editor.undo()
  expect(lengths()).toEqual([1000, 502, undefined])
  editor.undo()
  expect(lengths()).toEqual([undefined])
})

test('a patch sets fields of an element and lengthens its stroke', () => {
  const shared = open()
  const entries = [{ id: 'a', version: 1, data: { x: 1, y: 1, points: [[0, 0]] } }]
  FakeWebSocket.latest.accept().receive('changes', { entries }).receive('opened', { rights: {} })
  FakeWebSocket.latest.receive('changes', {
    patches: [{ id: 'a', version: 2, set: { x: 2 }, append: { points: [[3, 4]] } }],
  })
  expect(shared.get('a')).toEqual({
    id: 'a',
    version: 2,
    data: {
      x: 2,
      y: 1,
      points: [
        [0, 0],
        [3, 4],
      ],
    },
  })
})
