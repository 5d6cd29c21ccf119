import { Group, Text, Tooltip } from '@mantine/core'
import { IconShieldLock } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useText } from '../text'

/** Tells everyone that the meeting is confidential, and so why some controls are missing. */
export function ConfidentialMark(): ReactNode {
  const t = useText()
  return (
    <Tooltip label={t('confidentialAbout')} multiline w={280} events={{ hover: true, focus: true, touch: true }}>
      <Group
        role="img"
        aria-label={t('confidentialAbout')}
        gap={4}
        px={8}
        h={28}
        bg="dark.6"
        bdrs="xl"
        wrap="nowrap"
        flex="none"
      >
        <IconShieldLock size={14} color="var(--mantine-color-orange-3)" />
        <Text size="xs" visibleFrom="xs">
          {t('confidential')}
        </Text>
      </Group>
    </Tooltip>
  )
}
