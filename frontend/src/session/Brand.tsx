import { Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { useBrand } from './site'

export function Brand({ compact = false }: { compact?: boolean }): ReactNode {
  const { title, logo } = useBrand()
  return (
    <Group gap={10} wrap="nowrap" miw={0}>
      <img src={logo} alt={compact ? title : ''} width={30} height={30} />
      {!compact && (
        <Text fw={600} truncate>
          {title}
        </Text>
      )}
    </Group>
  )
}
