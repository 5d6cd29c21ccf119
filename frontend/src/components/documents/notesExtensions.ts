import { type AnyExtension, Extension } from '@tiptap/core'
import { Collaboration, isChangeOrigin } from '@tiptap/extension-collaboration'
import { CollaborationCaret } from '@tiptap/extension-collaboration-caret'
import { TaskItem, TaskList } from '@tiptap/extension-list'
import { Placeholder } from '@tiptap/extensions'
import { Plugin } from '@tiptap/pm/state'
import { StarterKit } from '@tiptap/starter-kit'
import { Awareness } from 'y-protocols/awareness'
import type { Doc } from 'yjs'
import { type NotesDocument, notesField, notesOf, pendingAgenda } from '@/documents/notes'
import { toast } from '@/ui/toast'
import { colourOf } from '@/ui/UserAvatar'
import { text } from './text'

const maxCharacters = 100_000

/** Refuses the user's own edit if it makes the notes too long. The others' must never be refused, or copies would differ. */
const LengthLimit = Extension.create({
  name: 'lengthLimit',
  addProseMirrorPlugins: () => [
    new Plugin({
      filterTransaction(transaction, { doc }) {
        const fits =
          isChangeOrigin(transaction) || transaction.doc.content.size <= Math.max(maxCharacters, doc.content.size)
        if (!fits) toast.error(text('notesTooLong'))
        return fits
      },
    }),
  ],
})

/** CSS draws the name, so that a search of the page does not find it in the middle of a word. */
function caretOf({ name, color }: Record<string, string>): HTMLElement {
  const caret = document.createElement('span')
  caret.dataset.caretOf = name
  caret.style.setProperty('--colour', color ?? '')
  return caret
}

/**
 * Connects the editor's carets to the document's presence, and keeps the others' edits and carets back while an input
 * method is composing.
 */
function presence(shared: NotesDocument, doc: Doc): AnyExtension[] {
  const awareness = new Awareness(doc)
  awareness.destroy() // This stops its timer. The server says who has left, so nothing needs to time out.
  awareness.setLocalState({})
  const connect = new Plugin({
    view({ dom }) {
      let release: (() => void) | undefined
      let timer: ReturnType<typeof setTimeout> | undefined
      const showCarets = () => {
        if (release) return
        for (const id of awareness.states.keys()) if (id !== doc.clientID) awareness.states.delete(id)
        for (const { member, name = '', state } of shared.others.getState().values())
          awareness.states.set(-member, { user: { name, color: colourOf(name) }, cursor: state })
        awareness.emit('change', [{ added: [], updated: [], removed: [] }, 'server'])
      }
      const sendCaret = () => shared.setPresence(awareness.getLocalState()?.cursor ?? null)
      const hold = () => {
        clearTimeout(timer)
        release = notesOf(shared).hold()
      }
      const resume = () => {
        release?.()
        release = undefined
        showCarets()
      }
      const listening = new AbortController()
      dom.addEventListener('compositionstart', hold, listening)
      // The editor reads the composed text from the page shortly after the event.
      dom.addEventListener('compositionend', () => (timer = setTimeout(resume, 50)), listening)
      awareness.on('update', sendCaret)
      const unsubscribe = shared.others.subscribe(showCarets)
      showCarets()
      return {
        destroy() {
          listening.abort()
          clearTimeout(timer)
          unsubscribe()
          awareness.off('update', sendCaret)
          shared.setPresence(null)
          release?.()
        },
      }
    },
  })
  return [
    CollaborationCaret.configure({ provider: { awareness }, render: caretOf }),
    Extension.create({ name: 'presence', addProseMirrorPlugins: () => [connect] }),
  ]
}

export function notesExtensions(shared: NotesDocument, doc: Doc): AnyExtension[] {
  return [
    // Yjs brings its own undo. A trailing node would be added anew by everyone who opens the notes.
    StarterKit.configure({ undoRedo: false, trailingNode: false, heading: { levels: [1, 2, 3] } }),
    TaskList,
    TaskItem.configure({
      nested: true,
      a11y: { checkboxLabel: (node) => text('taskDone', { task: node.textContent }) },
    }),
    Placeholder.configure({
      showOnlyWhenEditable: false,
      placeholder: ({ editor }) =>
        editor.isEditable ? text('notesPlaceholder') : pendingAgenda(shared) || text('notesEmpty'),
    }),
    LengthLimit,
    Collaboration.configure({ document: doc, field: notesField }),
    ...presence(shared, doc),
  ]
}
