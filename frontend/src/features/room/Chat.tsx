import { ActionIcon, Anchor, Box, FileButton, Group, NativeSelect, Text } from '@mantine/core'
import { IconPaperclip } from '@tabler/icons-react'
import { memo, type ReactNode, useEffect, useRef } from 'react'
import { withLinks } from '@/call/chat'
import { type ChatLine, views } from '@/call/state'
import { useFormat } from '@/session/time'
import { Attachment, Uploads, useSendFiles } from './ChatFiles'
import { Composer } from './Composer'
import { useCall, useOwnSeat, useRoom } from './context'
import { nameOf } from './names'
import { useText } from './text'
import { useView } from './view'

export function Chat(): ReactNode {
  const t = useText()
  const call = useCall()
  const chat = useRoom(({ chat }) => chat)
  const self = useRoom(({ self }) => self)
  const online = useRoom(({ online }) => online)
  const viewer = views(useOwnSeat())
  const { readers, to } = useReaders()
  const seconds = useRoom(({ room }) => room?.controls.slowSeconds)
  const panel = to === toPanel
  const sendFiles = useSendFiles(to)
  const takesFiles = !viewer && !panel
  const resetPicker = useRef<() => void>(null)
  const newest = chat.at(-1)?.id ?? 0
  useEffect(() => useView.setState({ read: newest }), [newest])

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
          data={readers}
          value={to}
          onChange={(event) => useView.setState({ chatTo: event.currentTarget.value })}
        />
        {takesFiles && (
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
        )}
      </Group>
      <Composer
        command="say"
        label={t('message')}
        placeholder={viewer && seconds ? `${t('slowMode')} · ${t('everySeconds', { seconds })}` : undefined}
        autoFocus={!viewer} // on a phone, the keyboard would cover the stage
        disabled={to === toNobody}
        onSend={(text) => call.send('say', { ...(panel ? { panel } : { to }), text })}
        onPaste={({ clipboardData }) => takesFiles && !clipboardData.getData('text') && sendFiles(clipboardData.files)}
      />
    </>
  )
}

// No seat has such an id.
const [toPanel, toNobody] = ['the panel', 'nobody']

/** Whom this seat may write to, and which of them it has chosen. */
function useReaders(): { readers: { value: string; label: string }[]; to: string } {
  const t = useText()
  const own = useOwnSeat()
  const seats = useRoom(({ seats }) => seats)
  const room = useRoom(({ room }) => room)
  const chosen = useView(({ chatTo }) => chatTo)
  const [all, panel] = [
    { value: '', label: t('toEveryone') },
    { value: toPanel, label: t('toPanel') },
  ]
  if (views(own)) {
    const reach = room?.controls.viewerChat ?? 'all'
    const readers = { all: [all, panel], panel: [panel], nobody: [{ value: toNobody, label: t('chatIsOff') }] }[reach]
    return { readers, to: (readers.find(({ value }) => value === chosen) ?? readers.at(-1) ?? panel).value }
  }
  const others = seats
    .filter(({ id, place }) => id !== own?.id && place === 'inside')
    .map(({ id, name }) => ({ value: id, label: t('privatelyTo', { name }) }))
  const readers = [all, ...(room?.webinar.on ? [panel] : []), ...others]
  // A private message must not become public because its reader has left.
  if (!readers.some(({ value }) => value === chosen)) readers.push({ value: chosen, label: t('readerLeft') })
  return { readers, to: chosen }
}

const Line = memo(function Line({ line, self }: { line: ChatLine; self: string }): ReactNode {
  const t = useText()
  const format = useFormat()
  const from = line.from === self ? t('me') : nameOf({ name: line.fromName, alias: line.alias })
  return (
    <Box py={6}>
      <Text size="xs" c={line.to || line.broadcast || line.panel ? 'orange.3' : 'dimmed'}>
        {line.to ? t('privateLine', { from, to: line.to === self ? t('me') : line.toName }) : from} ·{' '}
        {line.panel && `${t('toPanel')} · `}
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
})
