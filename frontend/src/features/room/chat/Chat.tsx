import { ActionIcon, Box, Button, CloseButton, FileButton, Group, NativeSelect, Text } from '@mantine/core'
import { useInViewport } from '@mantine/hooks'
import { IconClock, IconPaperclip } from '@tabler/icons-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { isViewer, serverSupports } from '@/call/state'
import { useCall, useConfidential, useOwnSeat, usePending, useRoom } from '../context'
import { useRoomUi } from '../roomUi'
import { ScrollingLog } from '../ScrollingLog'
import { useText } from '../text'
import classes from './Chat.module.css'
import { Uploads, useSendFiles } from './ChatFiles'
import { ChatMenu } from './ChatMenu'
import { Composer } from './Composer'
import { Message, Quote } from './Message'
import { everyone, findMentions, maxMentions } from './mentions'
import { canAnswer, isPrivate, recipientsOf, senderOf, toNobody, toPanel } from './recipients'

export function Chat(): ReactNode {
  const t = useText()
  const call = useCall()
  const chat = useRoom(({ chat }) => chat)
  const earlier = useRoom(({ earlierChat }) => earlierChat)
  const self = useRoom(({ self }) => self)
  const online = useRoom(({ online }) => online)
  const viewer = isViewer(useOwnSeat())
  const chosen = useRoomUi(({ chatTo }) => chatTo)
  const { recipients, to } = recipientsOf(
    useRoom((state) => state),
    chosen,
  )
  const unsent = usePending().filter((command) => command.type === 'say' || command.type === 'broadcast')
  const seconds = useRoom(({ room }) => room?.controls.slowSeconds)
  const panel = to === toPanel
  const sendFiles = useSendFiles(to)
  const confidential = useConfidential()
  const takesFiles = !confidential && !viewer && !panel && to !== toNobody
  const rich = useRoom((state) => serverSupports(state, 'richChat'))
  const kept = useRoom(({ room }) => room?.controls.keepChat)
  const seats = useRoom(({ seats }) => seats)
  const replyTo = useRoomUi(({ replyTo }) => replyTo)
  const quoted = chat.find(({ id, deleted }) => id === replyTo && !deleted)
  const others = seats.filter(({ id, name, place }) => id !== self && name && place === 'inside')
  const people = !rich || isPrivate(to) ? [] : [...(viewer ? [] : [{ id: everyone, name: t(everyone) }]), ...others]
  const send = async (text: string) => {
    const ids = new Set(findMentions(text, people).flatMap(({ ids }) => ids))
    const mentions = { mentionsAll: ids.delete(everyone), mentions: [...ids].slice(0, maxMentions) }
    useRoomUi.setState({ replyTo: undefined })
    try {
      await call.request('say', {
        ...(panel ? { panel } : { to }),
        text,
        ...(rich && { ...mentions, replyTo: quoted?.id }),
      })
    } catch (error) {
      useRoomUi.setState({ replyTo })
      throw error
    }
  }
  const resetPicker = useRef<() => void>(null)
  const newest = chat.at(-1)?.id ?? 0
  useEffect(() => useRoomUi.setState({ lastReadId: newest }), [newest])

  return (
    <>
      <ScrollingLog label={t('chat')}>
        <div>
          {earlier && <EarlierChat key={chat[0]?.id} />}
          {chat.length + unsent.length === 0 && (
            <Text size="sm" c="dimmed" ta="center" py="xl">
              {t(kept ? 'noMessages' : 'noChat')}
            </Text>
          )}
          {chat.map((line) => (
            <Message key={line.id} line={line} self={self} answerable={canAnswer(call.room.getState(), line)} />
          ))}
          {unsent.map(({ id, data }) => (
            <Box key={id} py={6}>
              <Group gap={6} fz="xs" c="dimmed">
                <IconClock size={12} />
                {t('lineSending')}
              </Group>
              <Text size="sm" c="dimmed" className={classes.text}>
                {data.text}
              </Text>
            </Box>
          ))}
        </div>
      </ScrollingLog>
      <Uploads />
      {kept && (
        <Text size="xs" c="dimmed" ta="center">
          {t('chatIsKept')}
        </Text>
      )}
      <Group gap={6} wrap="nowrap">
        <NativeSelect
          flex={1}
          size="xs"
          aria-label={t('sendTo')}
          data={recipients}
          value={to}
          onChange={(event) => useRoomUi.setState({ chatTo: event.currentTarget.value })}
        />
        {takesFiles && (
          <FileButton
            multiple
            resetRef={resetPicker}
            onChange={(files) => {
              sendFiles(files)
              resetPicker.current?.() // Otherwise the same file could not be picked again.
            }}
          >
            {(props) => (
              <ActionIcon w={36} h={30} variant="default" aria-label={t('sendFile')} disabled={!online} {...props}>
                <IconPaperclip size={16} />
              </ActionIcon>
            )}
          </FileButton>
        )}
        {rich && <ChatMenu />}
      </Group>
      {quoted && (
        <Group gap={4} wrap="nowrap" justify="space-between">
          <Quote name={senderOf(quoted)} text={quoted.text || (quoted.file?.name ?? '')} />
          <CloseButton
            size="sm"
            aria-label={t('cancelReply')}
            onClick={() => useRoomUi.setState({ replyTo: undefined })}
          />
        </Group>
      )}
      <Composer
        draftKey="say"
        label={t('message')}
        placeholder={viewer && seconds ? `${t('slowMode')} · ${t('everySeconds', { seconds })}` : undefined}
        autoFocus={!viewer} // On a phone, the keyboard would cover the stage.
        disabled={to === toNobody}
        people={people}
        focusOn={quoted?.id}
        onSend={send}
        onPaste={({ clipboardData }) => takesFiles && !clipboardData.getData('text') && sendFiles(clipboardData.files)}
      />
    </>
  )
}

/** Stands above the oldest line, and fetches the page before it when it scrolls into view. */
function EarlierChat(): ReactNode {
  const t = useText()
  const call = useCall()
  const online = useRoom(({ online }) => online)
  const { ref, inViewport } = useInViewport()
  useEffect(() => {
    if (inViewport && online) call.loadEarlierChat()
  }, [call, inViewport, online])
  return (
    <Button ref={ref} variant="subtle" size="xs" fullWidth disabled={!online} onClick={() => call.loadEarlierChat()}>
      {t('earlierChat')}
    </Button>
  )
}
