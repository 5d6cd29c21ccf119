import { ActionIcon, Menu } from '@mantine/core'
import { IconCheck, IconLanguage } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useCommon } from '@/i18n/common'
import { languageNames, useLanguage } from '@/i18n/language'
import { prefer } from './preferences'

export function LanguageMenu(): ReactNode {
  const c = useCommon()
  const current = useLanguage()
  return (
    <Menu position="bottom-end" width={150}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" size="lg" aria-label={c('language')}>
          <IconLanguage size={20} stroke={1.6} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {(['zh-cn', 'en'] as const).map((language) => (
          <Menu.Item
            key={language}
            rightSection={language === current && <IconCheck size={16} />}
            onClick={() => prefer({ language })}
          >
            {languageNames[language]}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  )
}
