import { Stack, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import { useMe } from '@/session/me'
import { Actions } from './Actions'
import { useText } from './text'

export default function MeetingsScreen(): ReactNode {
  const t = useText()
  const me = useMe()
  return (
    <Stack gap="lg" maw={640}>
      <Title>{t('greeting', { name: me.displayName })}</Title>
      <Actions />
    </Stack>
  )
}
