import { ActionIcon, Anchor, Box, FileButton, Group, NativeSelect, Text, Textarea } from '@mantine/core'
import { IconPaperclip, IconSend2 } from '@tabler/icons-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { sends, withLinks } from '@/call/chat'
import type { ChatLine } from '@/call/state'
import { useFormat } from '@/session/time'
import { Attachment, Uploads, useSendFiles } from './ChatFiles'
import { useCall, useRoom } from './context'
import { useText } from './text'
import { useView } from './view'

export function Chat(): ReactNode {
  const t = useText()
  const call = useCall()
  const { chat, self, seats, online } = useRoom((state) => state)
  const to = useView(({ chatTo }) => chatTo)
  const [draft, setDraft] = useState('')
  const sent = useRef('')
  const sendFiles = useSendFiles(to)
  const resetPicker = useRef<() => void>(null)
  const newest = chat.at(-1)?.id ?? 0
  useEffect(() => useView.setState({ read: newest }), [newest])
  // What the room refused goes back into the box.
  useEffect(
    () =>
      call.listen(
        ({ type, data }) => type === 'refused' && data.command === 'say' && setDraft((now) => now || sent.current),
      ),
    [call],
  )

  const others = seats
    .filter(({ id, place }) => id !== self && place === 'inside')
    .map(({ id, name }) => ({ value: id, label: t('privatelyTo', { name }) }))
  // A private message must not become public because its reader has left.
  const gone = to && !others.some(({ value }) => value === to) ? [{ value: to, label: t('readerLeft') }] : []
  const send = () => {
    if (!draft.trim() || !online) return
    call.send('say', { to, text: draft })
    sent.current = draft
    setDraft('')
  }
  const onKeyDown = (event: KeyboardEvent) => {
    if (!sends(event.nativeEvent)) return
    event.preventDefault()
    send()
  }
  return (
    <>
      {/* Reversed, the list stays at its end unless the reader has scrolled up. */}
      <Box
        role="log"
        tabIndex={0}
        aria-label={t('chat')}
        flex={1}
        mih={0}
        display="flex"
        style={{ flexDirection: 'column-reverse', overflowY: 'auto' }}
      >
        <div>
          {chat.length === 0 && (
            <Text size="sm" c="dimmed" ta="center" py="xl">
              {t('noChat')}
            </Text>
          )}
          {chat.map((line) => (
            <Line key={line.id} line={line} self={self} />
          ))}
        </div>
      </Box>
      <Uploads />
      <Group gap={6} wrap="nowrap">
        <NativeSelect
          flex={1}
          size="xs"
          aria-label={t('sendTo')}
          data={[{ value: '', label: t('toEveryone') }, ...others, ...gone]}
          value={to}
          onChange={(event) => useView.setState({ chatTo: event.currentTarget.value })}
        />
        <FileButton
          multiple
          resetRef={resetPicker}
          onChange={(files) => {
            sendFiles(files)
            resetPicker.current?.() // or the same file could not be picked again
          }}
        >
          {(props) => (
            <ActionIcon w={36} h={30} variant="default" aria-label={t('sendFile')} disabled={!online} {...props}>
              <IconPaperclip size={16} />
            </ActionIcon>
          )}
        </FileButton>
      </Group>
      <Group gap={6} wrap="nowrap" align="flex-end">
        <Textarea
          flex={1}
          autosize
          maxRows={5}
          autoFocus
          aria-label={t('message')}
          placeholder={t('message')}
          value={draft}
          onChange={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={onKeyDown}
          onPaste={({ clipboardData }) => clipboardData.getData('text') || sendFiles(clipboardData.files)}
        />
        <ActionIcon size={36} aria-label={t('send')} disabled={!online} onClick={send}>
          <IconSend2 size={18} />
        </ActionIcon>
      </Group>
    </>
  )
}

function Line({ line, self }: { line: ChatLine; self: string }): ReactNode {
  const t = useText()
  const format = useFormat()
  const from = line.from === self ? t('me') : line.fromName
  return (
    <Box py={6}>
      <Text size="xs" c={line.to || line.broadcast ? 'orange.3' : 'dimmed'}>
        {line.to ? t('privateLine', { from, to: line.to === self ? t('me') : line.toName }) : from} ·{' '}
        {line.broadcast && `${t('broadcast')} · `}
        {format(line.at, 'time')}
      </Text>
      <Text size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {withLinks(line.text).map(({ at, text, link }) =>
          link ? (
            <Anchor key={at} href={text} target="_blank" rel="noopener noreferrer" inherit underline="always">
              {text}
            </Anchor>
          ) : (
            text
          ),
        )}
      </Text>
      {line.file && <Attachment file={line.file} />}
    </Box>
  )
}
