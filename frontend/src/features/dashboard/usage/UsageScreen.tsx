import '@mantine/charts/styles.css'
import { BarChart } from '@mantine/charts'
import { Alert, Paper, SimpleGrid, Text } from '@mantine/core'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, asFile, callApi, download, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useLanguage } from '@/i18n/language'
import { useFormat, useZone, wallClockIn } from '@/session/time'
import { type DayRange, DayRangeInput, useQuickRanges } from '@/ui/forms/DateInputs'
import { Loaded } from '@/ui/layout/Loaded'
import { Page } from '@/ui/layout/Page'
import { ExportButton } from '@/ui/lists/ExportButton'
import { Breakdown, chartColours, figures } from './Breakdown'
import { useText } from './text'

export default function UsageScreen(): ReactNode {
  const t = useText()
  const timezone = useZone()
  const today = wallClockIn(Date.now(), timezone)
  const lastMonth = useQuickRanges(today)[1]?.value ?? ['', '']
  const [[first, last], setRange] = useState(lastMonth)
  // While only the first day has been picked, the report stays on the range before.
  const [picking, setPicking] = useState<DayRange>()
  const pick = ([from, to]: DayRange) => {
    setPicking(from && !to ? [from, to] : undefined)
    if (!from || to) setRange(from && to ? [from, to] : lastMonth)
  }
  const params = { query: { first, last, timezone } }
  const query = useQuery({
    queryKey: ['usageReport', params, useLanguage()],
    queryFn: () => callApi(api.GET('/usage', { params }), handledInline),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.incomplete ? 5000 : false),
  })
  const actions = (
    <>
      <DayRangeInput value={picking ?? [first, last]} today={today} onChange={pick} />
      <ExportButton save={() => download(api.GET('/usage/_export', { ...asFile, params }))} />
    </>
  )
  return (
    <Page title={t('title')} description={t('about')} actions={actions}>
      <Loaded query={query}>
        {(report) => (
          <>
            {report.incomplete && <Alert color="orange">{t('incomplete')}</Alert>}
            <Days {...report} />
            <Breakdown report={report} />
          </>
        )}
      </Loaded>
    </Page>
  )
}

function Days({ total, days }: Schemas['UsageReport']): ReactNode {
  const t = useText()
  const language = useLanguage()
  const format = useFormat()
  const data = days.map((day) => ({
    ...day,
    day: new Date(day.name).toLocaleDateString(language, { month: 'short', day: 'numeric', timeZone: 'UTC' }),
  }))
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      {figures.map((name) => (
        <Paper key={name} component="section" aria-label={t(`figure_${name}`)} withBorder p="md" miw={0}>
          <Text size="sm" c="dimmed">
            {t(`figure_${name}`)}
          </Text>
          <Text fz={22} fw={600} mb="sm">
            {total[name].toLocaleString()}
            {name === 'peak' && total.peakAt && (
              <Text span size="sm" c="dimmed" fw={400} ml="sm">
                {format(total.peakAt)}
              </Text>
            )}
          </Text>
          <BarChart
            {...chartColours}
            h={130}
            data={data}
            dataKey="day"
            series={[{ name, label: t(`figure_${name}`), color: 'var(--mantine-primary-color-5)' }]}
            xAxisProps={{ minTickGap: 24 }}
            yAxisProps={{ allowDecimals: false, tickCount: 3, width: 52 }}
            barProps={{ radius: [3, 3, 0, 0] }}
          />
        </Paper>
      ))}
    </SimpleGrid>
  )
}
