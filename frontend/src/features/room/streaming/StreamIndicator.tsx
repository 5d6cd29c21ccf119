import { Group, Text, UnstyledButton } from '@mantine/core'
import { IconAlertTriangle, IconBroadcast } from '@tabler/icons-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { toast } from '@/ui/toast'
import { useCall, useRoom } from '../context'
import { openStreamDialog } from './StreamDialog'
import { text, useText } from './text'

/** Shows everyone that the meeting is being streamed. Moderators also see its status, and can open its dialog. */
export function StreamIndicator(): ReactNode {
  const t = useText()
  const call = useCall()
  const { on = false, status, trouble } = useRoom(({ room }) => room?.streaming) ?? {}
  const failure = status === 'failed' ? trouble : undefined
  const wasOn = useRef(false)
  useEffect(() => {
    if (failure) toast.latest('stream', text(`trouble_${failure}`))
    else if (on !== wasOn.current) toast.latest('stream', text(on ? 'streamed' : 'ended'))
    wasOn.current = on
  }, [on, failure])
  if (!on && !status) return null
  const Glyph = trouble ? IconAlertTriangle : IconBroadcast
  const mark = (
    <Group data-always-shown gap={4} px={8} h={28} bg="dark.6" bdrs="xl" wrap="nowrap" flex="none">
      <Glyph size={16} color={`var(--mantine-color-${trouble ? 'orange-3' : on ? 'danger-4' : 'dimmed'})`} />
      <Text role="status" size="xs">
        {t(`status_${status ?? 'live'}`)}
      </Text>
    </Group>
  )
  if (!status) return mark
  return (
    <UnstyledButton
      data-always-shown
      h={44}
      miw={44}
      flex="none"
      title={t('title')}
      onClick={() => openStreamDialog(call)}
    >
      {mark}
    </UnstyledButton>
  )
}
