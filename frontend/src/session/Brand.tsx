import { Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { useProductTitle, useSite } from './site'

export function Brand({ compact = false }: { compact?: boolean }): ReactNode {
  const title = useProductTitle()
  const { logo } = useSite()
  return (
    <Group gap={10} wrap="nowrap" miw={0}>
      <img src={logo || '/logo.svg'} alt={compact ? title : ''} width={30} height={30} />
      {!compact && (
        <Text fw={600} truncate>
          {title}
        </Text>
      )}
    </Group>
  )
}
