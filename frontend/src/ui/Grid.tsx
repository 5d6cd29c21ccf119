import { Table } from '@mantine/core'
import type { ReactNode } from 'react'

interface Column<Item> {
  title: string
  /** Shown in place of the title. */
  heading?: ReactNode
  cell(item: Item): ReactNode
  width?: number
  /** Stays in view while the rest scrolls sideways. */
  pinned?: boolean
}

export interface TableProps<Item> {
  columns: (Column<Item> | false)[]
  keyOf(item: Item): string | number
  minWidth?: number
}

const pin = { position: 'sticky', right: 0, background: 'var(--mantine-color-body)' } as const

export function Grid<Item>({ items, columns, keyOf, minWidth = 720 }: TableProps<Item> & { items: Item[] }): ReactNode {
  const shown = columns.filter((column) => column !== false)
  return (
    <Table.ScrollContainer minWidth={minWidth} type="native" tabIndex={0} pos="relative">
      <Table horizontalSpacing="md" verticalSpacing={10} borderColor="var(--line)">
        <Table.Thead>
          <Table.Tr>
            {shown.map(({ title, heading, width, pinned }) => (
              <Table.Th key={title} w={width} c="dimmed" fw={500} style={{ whiteSpace: 'nowrap', ...(pinned && pin) }}>
                {heading ?? title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {items.map((item) => (
            <Table.Tr key={keyOf(item)}>
              {shown.map(({ title, cell, pinned }) => (
                <Table.Td key={title} style={pinned ? pin : undefined}>
                  {cell(item)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  )
}
