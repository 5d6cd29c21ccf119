import { ActionIcon, Box, Group } from '@mantine/core'
import { IconLayoutSidebar } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Screen } from '@/app/screens'
import { useText } from '@/app/text'
import { Brand } from '@/session/Brand'
import { serverHas, useSite } from '@/session/site'
import { setPreferences, usePreferences } from '@/ui/appearance/preferences'
import { AccountMenu } from './AccountMenu'
import { Bell } from './bell/Bell'
import { LanguageMenu } from './LanguageMenu'
import { Navigation } from './Navigation'
import { SearchButton } from './SearchButton'
import { SettingsPanel } from './SettingsPanel'
import { ThemeMenu } from './ThemeMenu'

export function Header({ menu, menuAt }: { menu: Screen[]; menuAt: 'left' | 'top' | 'bottom' }): ReactNode {
  const t = useText()
  const { settingsPanel } = useSite()
  const { sidebarLogo, sidebarStatus } = usePreferences()
  const opened = sidebarStatus === 'opened'
  return (
    <Group
      component="header"
      mih={56}
      px="md"
      pr={menuAt === 'bottom' ? undefined : 'xl'}
      gap={menuAt === 'bottom' ? 0 : 'xs'}
      wrap="nowrap"
    >
      {menuAt === 'left' ? (
        <ActionIcon
          variant="subtle"
          color="gray"
          size="lg"
          aria-label={t('toggleSidebar')}
          aria-expanded={opened}
          onClick={() => setPreferences({ sidebarStatus: opened ? 'closed' : 'opened' })}
        >
          <IconLayoutSidebar size={20} stroke={1.6} />
        </ActionIcon>
      ) : (
        sidebarLogo && <Brand />
      )}
      {menuAt === 'left' && <SearchButton wide />}
      {menuAt === 'top' ? <Navigation menu={menu} shape="row" /> : <Box flex={1} />}
      {menuAt !== 'left' && <SearchButton />}
      {serverHas('teamPlanning') && <Bell />}
      <LanguageMenu />
      <ThemeMenu />
      {settingsPanel && <SettingsPanel />}
      <AccountMenu />
    </Group>
  )
}
