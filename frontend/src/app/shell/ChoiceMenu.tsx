import { ActionIcon, Menu } from '@mantine/core'
import { type Icon, IconCheck } from '@tabler/icons-react'
import type { ReactNode } from 'react'

interface Props<T> {
  icon: Icon
  label: string
  width: number
  choices: readonly T[]
  current: T
  nameOf(choice: T): string
  onPick(choice: T): void
}

/** An icon that opens a few choices, with a tick on the current one. */
export function ChoiceMenu<T extends string>({
  icon: Glyph,
  label,
  width,
  choices,
  current,
  nameOf,
  onPick,
}: Props<T>): ReactNode {
  return (
    <Menu position="bottom-end" width={width}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" size="lg" aria-label={label}>
          <Glyph size={20} stroke={1.6} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {choices.map((choice) => (
          <Menu.Item
            key={choice}
            rightSection={choice === current && <IconCheck size={16} />}
            onClick={() => onPick(choice)}
          >
            {nameOf(choice)}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  )
}
