import { ActionIcon, Menu } from '@mantine/core'
import { IconCheck, IconDeviceDesktop, IconMoon, IconMoonStars, IconSun } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { prefer, themes, usePreferences } from '@/ui/preferences'
import { useText } from '@/ui/text'

const icons = { light: IconSun, dark: IconMoon, night: IconMoonStars, system: IconDeviceDesktop }

export function ThemeMenu(): ReactNode {
  const t = useText()
  const current = usePreferences(({ theme }) => theme)
  const Glyph = icons[current]
  return (
    <Menu position="bottom-end" width={180}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" size="lg" aria-label={t('theme')}>
          <Glyph size={20} stroke={1.6} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {themes.map((theme) => (
          <Menu.Item
            key={theme}
            rightSection={theme === current && <IconCheck size={16} />}
            onClick={() => prefer({ theme })}
          >
            {t(`theme_${theme}`)}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  )
}
