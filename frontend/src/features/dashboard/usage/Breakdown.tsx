import { BarChart } from '@mantine/charts'
import { SegmentedControl, Text } from '@mantine/core'
import { IconChartBar } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import type { Schemas } from '@/api/types'
import { useFormat } from '@/session/time'
import { Notice } from '@/ui/layout/Notice'
import { Panel } from '@/ui/layout/Page'
import { DataTable } from '@/ui/lists/DataTable'
import { useText } from './text'

type Row = Schemas['UsageRow']

export const figures = ['meetings', 'people', 'minutes', 'peak'] as const
export const chartColours = {
  textColor: 'var(--mantine-color-dimmed)',
  gridColor: 'var(--line)',
  tickLine: 'none',
} as const

const lists = ['groups', 'departments', 'hosts'] as const
const [barsShown, rowsShown, labelLength] = [10, 100, 14]

/** Ranks the enterprises, the departments or the hosts. */
export function Breakdown({ report }: { report: Schemas['UsageReport'] }): ReactNode {
  const t = useText()
  const format = useFormat()
  const [by, setBy] = useState<(typeof lists)[number]>('groups')
  const rows = report[by]
  const bars = rows.slice(0, barsShown)
  const choice = (
    <SegmentedControl
      size="xs"
      data={lists.map((value) => ({ value, label: t(`by_${value}`) }))}
      value={by}
      onChange={setBy}
    />
  )
  return (
    <Panel title={t('breakdown')} description={rows.length >= rowsShown && t('top')} actions={choice}>
      {rows.length === 0 ? (
        <Notice
          icon={IconChartBar}
          title={t('nothing')}
          text={t(report.total.meetings ? 'noDepartments' : 'nothingAdvice')}
        />
      ) : (
        <>
          <BarChart
            {...chartColours}
            h={70 + 30 * bars.length}
            orientation="vertical"
            gridAxis="y"
            data={bars}
            dataKey="name"
            series={[{ name: 'minutes', label: t('figure_minutes'), color: 'var(--mantine-primary-color-5)' }]}
            withLegend
            xAxisProps={{ allowDecimals: false }}
            yAxisProps={{
              width: 120,
              tickFormatter: (name: string) => (name.length > labelLength ? `…${name.slice(1 - labelLength)}` : name),
            }}
            barProps={{ radius: [0, 3, 3, 0], maxBarSize: 18 }}
          />
          <DataTable<Row>
            items={rows}
            keyOf={({ id }) => id}
            columns={[
              {
                title: t(`by_${by}`),
                cell: ({ name, groupName }) => (
                  <>
                    {name}
                    <Text size="xs" c="dimmed">
                      {groupName}
                    </Text>
                  </>
                ),
              },
              ...figures.map((name) => ({
                title: t(`figure_${name}`),
                cell: (row: Row) => row[name].toLocaleString(),
              })),
              { title: t('peakAt'), cell: ({ peakAt }) => (peakAt ? format(peakAt) : '–') },
            ]}
          />
        </>
      )}
    </Panel>
  )
}
