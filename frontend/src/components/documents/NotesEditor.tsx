import { ActionIcon, Group, Stack } from '@mantine/core'
import {
  type Icon,
  IconArrowBackUp,
  IconBold,
  IconH1,
  IconH2,
  IconList,
  IconListCheck,
  IconListNumbers,
} from '@tabler/icons-react'
import { type ChainedCommands, type Editor, EditorContent, useEditor, useEditorState } from '@tiptap/react'
import { type ReactNode, useEffect, useMemo } from 'react'
import type { Doc } from 'yjs'
import { useStore } from 'zustand'
import { type NotesDocument, notesOf } from '@/documents/notes'
import { saveFile } from '@/platform/saveFile'
import { ExportMenu, SaveStatus } from './DocumentFrame'
import classes from './Notes.module.css'
import { notesExtensions } from './notesExtensions'
import { plainText, withoutTables } from './plainText'
import { useText } from './text'

interface Props {
  shared: NotesDocument
  /** The meeting's topic, after which exported files are named. */
  topic: string
  /** Hides the exports. */
  confidential?: boolean
  readOnly?: boolean
}

export default function NotesEditor(props: Props): ReactNode {
  const doc = useStore(notesOf(props.shared).doc)
  return doc && <OpenNotes key={doc.guid} doc={doc} {...props} />
}

function OpenNotes({ shared, doc, topic, confidential, readOnly }: Props & { doc: Doc }): ReactNode {
  const t = useText()
  const editable = useStore(shared.state, ({ rights }) => rights.write) && !readOnly
  const extensions = useMemo(() => notesExtensions(shared, doc), [shared, doc])
  const editor = useEditor({
    extensions,
    editable,
    editorProps: {
      transformPastedHTML: withoutTables,
      attributes: { role: 'textbox', 'aria-multiline': 'true', 'aria-label': t('notes'), tabindex: '0' },
    },
  })
  useEffect(() => editor.setEditable(editable), [editor, editable])
  const name = `${topic} - ${t('notes')}`
  const saveText = () => {
    const lines = plainText(editor.getJSON()).replaceAll('\n', '\r\n')
    saveFile(new Blob(['\ufeff', lines], { type: 'text/plain' }), `${name}.txt`)
  }
  return (
    <Stack flex={1} mih={0} gap={6}>
      <Group gap={0} wrap="nowrap" justify="space-between">
        {editable ? <Toolbar editor={editor} /> : <SaveStatus shared={shared} />}
        {!confidential && (
          <ExportMenu
            formats={[
              [t('asHtml'), () => saveFile(asPage(name, editor.getHTML()), `${name}.html`)],
              [t('asText'), saveText],
            ]}
          />
        )}
      </Group>
      <EditorContent editor={editor} className={classes.notes} />
      {editable && <SaveStatus shared={shared} />}
    </Stack>
  )
}

const pageStyle =
  'body{font-family:sans-serif;max-width:45em;margin:2em auto;line-height:1.6}' +
  '[data-type=taskList]{list-style:none;padding:0}[data-type=taskItem]{display:flex;gap:.5em}li p{margin:0}'

/** `body` comes from the editor, which writes only the elements that it knows, and escapes all text. */
function asPage(title: string, body: string): Blob {
  const page = document.implementation.createHTMLDocument(title)
  page.head.insertAdjacentHTML('afterbegin', `<meta charset="utf-8"><style>${pageStyle}</style>`)
  page.body.innerHTML = body
  return new Blob(['<!doctype html>', page.documentElement.outerHTML], { type: 'text/html' })
}

type Label = Parameters<ReturnType<typeof useText>>[0]
type Control = [Label, Icon, (chain: ChainedCommands) => ChainedCommands, ((editor: Editor) => boolean)?]

// biome-ignore format: a table reads best with a control on each line
const controls: Control[] = [
  ['heading', IconH1, (chain) => chain.toggleHeading({ level: 1 }), (editor) => editor.isActive('heading', { level: 1 })],
  ['subheading', IconH2, (chain) => chain.toggleHeading({ level: 2 }), (editor) => editor.isActive('heading', { level: 2 })],
  ['bold', IconBold, (chain) => chain.toggleBold(), (editor) => editor.isActive('bold')],
  ['bulletList', IconList, (chain) => chain.toggleBulletList(), (editor) => editor.isActive('bulletList')],
  ['orderedList', IconListNumbers, (chain) => chain.toggleOrderedList(), (editor) => editor.isActive('orderedList')],
  ['tasks', IconListCheck, (chain) => chain.toggleTaskList(), (editor) => editor.isActive('taskList')],
  ['undo', IconArrowBackUp, (chain) => chain.undo()],
]

function Toolbar({ editor }: { editor: Editor }): ReactNode {
  const t = useText()
  const active = useEditorState({ editor, selector: () => controls.map(([, , , isActive]) => isActive?.(editor)) })
  return (
    <Group role="group" aria-label={t('formatting')} gap={0} wrap="nowrap" style={{ overflowX: 'auto' }}>
      {controls.map(([label, Glyph, apply], i) => (
        <ActionIcon
          key={label}
          variant={active[i] ? 'light' : 'subtle'}
          color={active[i] ? undefined : 'gray'}
          aria-label={t(label)}
          title={t(label)}
          aria-pressed={active[i]}
          data-repeatable={label === 'undo' || undefined}
          onMouseDown={(event) => event.preventDefault()} // The editor keeps the focus, and a phone its keyboard.
          onClick={() => apply(editor.chain().focus()).run()}
        >
          <Glyph size={18} />
        </ActionIcon>
      ))}
    </Group>
  )
}
