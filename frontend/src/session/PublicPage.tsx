import { Flex, Group } from '@mantine/core'
import type { ReactNode } from 'react'
import { LanguageMenu } from '@/ui/LanguageMenu'
import { Brand } from './Brand'

/** The frame of every screen outside the shell. */
export function PublicPage({ children }: { children: ReactNode }): ReactNode {
  return (
    <Flex direction="column" mih="100dvh" bg="var(--canvas)">
      <Group component="header" justify="space-between" px="lg" h={64}>
        <Brand />
        <LanguageMenu />
      </Group>
      <Flex component="main" flex={1} direction="column" align="center" justify="center" px="md" pb={64}>
        {children}
      </Flex>
    </Flex>
  )
}
