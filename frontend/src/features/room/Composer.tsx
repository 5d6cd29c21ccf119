import { ActionIcon, Group, Textarea, type TextareaProps } from '@mantine/core'
import { IconSend2 } from '@tabler/icons-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
import { sends } from '@/call/chat'
import type { Commands } from '@/call/state'
import { useCall, useRoom } from './context'
import { useText } from './text'
import { useView } from './view'

interface Props extends TextareaProps {
  label: string
  /** What `onSend` sends. If the room refuses it, the text goes back into the box. */
  command: keyof Commands
  /** Tells boxes for the same command apart. */
  box?: string
  onSend(text: string): void
}

const keep = (box: string, text: string) => useView.setState(({ drafts }) => ({ drafts: { ...drafts, [box]: text } }))

export function Composer({ label, command, box = command, onSend, ...input }: Props): ReactNode {
  const t = useText()
  const call = useCall()
  const online = useRoom(({ online }) => online)
  const draft = useView(({ drafts }) => drafts[box] ?? '')
  const sent = useRef('')
  useEffect(
    () =>
      call.listen(
        ({ type, data }) =>
          type === 'refused' && data.command === command && keep(box, useView.getState().drafts[box] || sent.current),
      ),
    [call, command, box],
  )
  const send = () => {
    if (!draft.trim() || !online) return
    onSend(draft)
    sent.current = draft
    keep(box, '')
  }
  const onKeyDown = (event: KeyboardEvent) => {
    if (!sends(event.nativeEvent)) return
    event.preventDefault()
    send()
  }
  return (
    <Group gap={6} wrap="nowrap" align="flex-end">
      <Textarea
        {...input}
        flex={1}
        autosize
        maxRows={5}
        aria-label={label}
        placeholder={input.placeholder || label}
        value={draft}
        onChange={(event) => keep(box, event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <ActionIcon size={36} aria-label={t('send')} disabled={!online || input.disabled} onClick={send}>
        <IconSend2 size={18} />
      </ActionIcon>
    </Group>
  )
}
