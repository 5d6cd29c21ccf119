import { Group, Text } from '@mantine/core'
import { IconBroadcast } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useText } from './text'

/** Tells someone who has not joined yet that the meeting is being streamed. */
export function StreamedNotice(): ReactNode {
  const t = useText()
  return (
    <Group gap={6} mt="xs" wrap="nowrap">
      <IconBroadcast size={18} color="var(--mantine-color-danger-text)" style={{ flex: 'none' }} />
      <Text size="sm" fw={500}>
        {t('streamed')}
      </Text>
    </Group>
  )
}
