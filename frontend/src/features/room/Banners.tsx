import { Button, Group, Loader, Paper, Text } from '@mantine/core'
import { IconAlertTriangle } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useCall, useMedia, useRoom } from './context'
import { useText } from './text'
import { useView } from './view'

const shownWaiting = 3

/** What needs attention, over the top of the stage. */
export function Banners(): ReactNode {
  const t = useText()
  const call = useCall()
  const online = useRoom(({ online }) => online)
  const blocked = useMedia(({ link }) => link === 'blocked')
  const waiting = useRoom(({ seats }) => seats).filter(({ place }) => place === 'waiting')
  const listed = useView(({ panel }) => panel === 'people')
  return (
    <>
      {!online && <Banner icon={<Loader size="xs" />} text={t('reconnecting')} />}
      {online && blocked && <Banner icon={<IconAlertTriangle size={18} />} text={t('mediaBlocked')} />}
      {waiting.slice(0, listed ? 0 : shownWaiting).map(({ id, name }) => (
        <Banner key={id} text={t('isWaiting', { name })}>
          <Button size="xs" onClick={() => call.send('admit', { seat: id })}>
            {t('admit')}
          </Button>
        </Banner>
      ))}
    </>
  )
}

export function Banner({ icon, text, children }: { icon?: ReactNode; text: string; children?: ReactNode }): ReactNode {
  return (
    <Paper role="status" withBorder shadow="md" radius="md" px="sm" py={8}>
      <Group gap="sm" wrap="nowrap">
        {icon}
        <Text size="sm" miw={0}>
          {text}
        </Text>
        {children && <Group flex="none">{children}</Group>}
      </Group>
    </Paper>
  )
}
