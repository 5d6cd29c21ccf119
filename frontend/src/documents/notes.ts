import { fromBase64, toBase64 } from 'lib0/buffer'
import * as Y from 'yjs'
import { createStore } from 'zustand/vanilla'
import { type DocumentEvent, newId, type SharedDocument } from './sharedDocument'

/** The entries of the notes are Yjs updates in base64. A presence is a caret, as y-tiptap writes it. */
export type NotesDocument = SharedDocument<string, object>

/** The name of the Yjs fragment that holds the text. */
export const notesField = 'default'
/** The id of the update that holds the agenda. The server keeps the first, so the agenda is there only once. */
const agendaId = 'agenda'

/** Keeps a Yjs document in step with the server's notes. It lives as long as its `SharedDocument`. */
class SharedNotes {
  /** It is undefined until the notes have been opened, and is replaced when it has edits that the server will not take. */
  readonly doc = createStore<Y.Doc | undefined>(() => undefined)
  /** The ids of the updates that `hold` keeps back. */
  private held?: string[]

  constructor(private readonly shared: NotesDocument) {
    shared.listen((event) => this.handle(event))
    if (shared.state.getState().opened) this.handle({ type: 'opened' })
  }

  /**
   * Keeps the others' updates back until the returned function is called. An update redraws its paragraph, which would
   * break off what an input method is composing there.
   */
  hold(): () => void {
    this.held ??= []
    return () => {
      const ids = this.held ?? []
      this.held = undefined
      this.handle({ type: 'changed', ids })
    }
  }

  private handle(event: DocumentEvent): void {
    const doc = this.doc.getState()
    if (event.type === 'opened') this.catchUp()
    else if (event.type === 'compact') this.compact()
    else if (event.type === 'refused') this.startOver()
    else if (this.held) this.held = this.held.concat(event.ids)
    // An update that was merged away while it was held back is part of the merged one, which is among the ids.
    else if (doc)
      this.applyTo(
        doc,
        event.ids.map((id) => this.shared.serverEntries().get(id)?.data),
      )
  }

  private applyTo(doc: Y.Doc, updates: (string | undefined)[]): Y.Doc {
    doc.transact(() => {
      for (const update of updates) {
        try {
          if (update) Y.applyUpdate(doc, fromBase64(update), this)
        } catch (error) {
          console.warn('An update of the notes is damaged, and was skipped.', error)
        }
      }
    }, this)
    return doc
  }

  /**
   * After a crash, the server can lack updates that it had relayed, and on which ours build. A writer sends whatever it
   * lacks. A reader cannot, and starts over from what the server has.
   */
  private catchUp(): void {
    const [doc, { rights }] = [this.doc.getState(), this.shared.state.getState()]
    const known = this.applyTo(new Y.Doc(), this.shared.values())
    if (doc) {
      const [before, missing] = [Y.snapshot(known), Y.encodeStateAsUpdate(doc, Y.encodeStateVector(known))]
      Y.applyUpdate(known, missing)
      const lacks = !Y.equalSnapshots(before, Y.snapshot(known))
      if (lacks && rights.write) this.shared.add(newId(), toBase64(missing))
      if (lacks && !rights.write) this.startOver()
      else this.handle({ type: 'changed', ids: [...this.shared.serverEntries().keys()] })
    } else this.startOver()
    const agenda = pendingAgenda(this.shared)
    if (rights.write && agenda) this.shared.add(agendaId, toBase64(agendaUpdate(agenda)))
  }

  private startOver(): void {
    this.shared.discardUnsent() // They build on the edit that is being taken back.
    const doc = this.applyTo(new Y.Doc(), this.shared.values())
    doc.on('update', (update, origin) => {
      if (origin !== this && doc === this.doc.getState()) this.shared.add(newId(), toBase64(update))
    })
    this.doc.setState(doc, true)
  }

  private compact(): void {
    const updates = [...this.shared.serverEntries().values()]
    const merged = this.applyTo(
      new Y.Doc(),
      updates.map(({ data }) => data),
    )
    const replaced = updates.map(({ id }) => id).filter((id) => id !== agendaId)
    this.shared.add(newId(), toBase64(Y.encodeStateAsUpdate(merged)), replaced)
  }
}

/** Returns the agenda while nobody has begun the notes. The first writer puts it in, and a reader is shown it until then. */
export function pendingAgenda(shared: NotesDocument): string | undefined {
  return shared.entries().length === 0 ? shared.state.getState().opened?.agenda : undefined
}

/** Returns an update with a paragraph for each line of the agenda. Everyone who makes it gets the same bytes. */
function agendaUpdate(agenda: string): Uint8Array {
  const doc = new Y.Doc()
  doc.clientID = 0
  const paragraphs = [...agenda.split('\n'), ''].map((line) => {
    const paragraph = new Y.XmlElement('paragraph')
    if (line) paragraph.insert(0, [new Y.XmlText(line)])
    return paragraph
  })
  doc.getXmlFragment(notesField).insert(0, paragraphs)
  return Y.encodeStateAsUpdate(doc)
}

const all = new WeakMap<NotesDocument, SharedNotes>()

/** Returns the one `SharedNotes` of a document, so that closing the editor loses nothing. */
export function notesOf(shared: NotesDocument): SharedNotes {
  const notes = all.get(shared) ?? new SharedNotes(shared)
  all.set(shared, notes)
  return notes
}
