import { Button, Divider, Flex, Group, Loader, Stack, Text, ThemeIcon, Title } from '@mantine/core'
import { IconArmchair, IconClockHour4 } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { isViewer } from '@/call/state'
import { DevicePreview } from '@/components/devices/DevicePreview'
import { SocketHelp } from '@/components/devices/SocketHelp'
import { PublicPage, Surface } from '@/session/PublicPage'
import { Notice } from '@/ui/layout/Notice'
import { useCall, useOwnSeat, useRoom } from '../context'
import { claimHost } from '../controls/claimHost'
import { useCommandErrors } from '../notices/useNotices'
import { MeetingHeading } from '../prejoin/MeetingHeading'
import { useText } from '../text'

/** Help is offered after this many failed sockets. Fewer can fail while a server merely restarts. */
const failuresBeforeHelp = 3

/** The page until the user is inside: while the socket connects, before the host has come, and in the waiting room. */
export function Waiting({ place }: { place?: string }): ReactNode {
  const t = useText()
  const call = useCall()
  const room = useRoom(({ room }) => room)
  const viewer = isViewer(useOwnSeat())
  const online = useRoom(({ online, stalled }) => online && !stalled)
  const failing = useRoom(({ failures }) => failures >= failuresBeforeHelp)
  useCommandErrors()
  const leave = (
    <Button variant="default" onClick={() => call.leave()}>
      {t('leave')}
    </Button>
  )
  if (!place || !room) {
    return (
      <PublicPage>
        <Notice icon={IconClockHour4} title={t('entering')} text={<Loader type="dots" size="sm" />}>
          {failing && <SocketHelp />}
          {leave}
        </Notice>
      </PublicPage>
    )
  }
  const early = place === 'lobby'
  const Glyph = early ? IconClockHour4 : IconArmchair
  return (
    <PublicPage>
      <Surface width={viewer ? 440 : 1020}>
        <Flex direction={{ base: 'column', sm: 'row' }} gap={{ base: 'md', sm: 36 }}>
          {!viewer && <DevicePreview devices={call.devices} />}
          <Stack justify="center" w={{ sm: viewer ? '100%' : 290 }}>
            <div role="status">
              <ThemeIcon variant="light" size={48} radius="xl" mb="sm">
                <Glyph size={26} stroke={1.6} />
              </ThemeIcon>
              <Title>{t(early ? 'waitingForHost' : 'inWaitingRoom')}</Title>
              <Text c="dimmed" size="sm" mt={6}>
                {online ? t('entersByItself') : t('reconnecting')}
                <br />
                {!viewer && t('notSeenYet')}
              </Text>
            </div>
            <Divider color="var(--line)" />
            <MeetingHeading meeting={{ ...room, streamed: room.streaming?.on }} order={2} />
            <Group gap="xs" mt="xs">
              {leave}
              {!viewer && (
                <Button variant="subtle" onClick={() => claimHost(call)}>
                  {t('claimHost')}
                </Button>
              )}
            </Group>
          </Stack>
        </Flex>
      </Surface>
    </PublicPage>
  )
}
