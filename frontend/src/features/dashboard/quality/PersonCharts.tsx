import '@mantine/charts/styles.css'
import { ChartTooltip, LineChart } from '@mantine/charts'
import { Button, ScrollArea, Stack, Text } from '@mantine/core'
import { IconChartLine } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useFormat } from '@/session/time'
import { openDialog } from '@/ui/dialogs/dialogs'
import { Loaded } from '@/ui/layout/Loaded'
import { Notice } from '@/ui/layout/Notice'
import { useText as useDashboardText } from '../text'
import { useText } from './text'
import { changesOf, type Point, pointsOf } from './timeline'
import { Verdict } from './Verdict'

/** An attendance record, or a seat in a live room. */
type Whose = { id: number } | { number: string; seat: string }

/** A button that opens one person's verdict and charts. */
export function ChartsButton({ name, whose }: { name: string; whose: Whose }): ReactNode {
  const t = useText()
  const open = () => openDialog(t('chartsOf', { name }), () => <PersonCharts whose={whose} />, '52rem')
  return (
    <Button size="xs" variant="default" onClick={open}>
      {t('charts')}
    </Button>
  )
}

function PersonCharts({ whose }: { whose: Whose }): ReactNode {
  const t = useText()
  const query = useQuery({
    queryKey: ['qualityTimeline', whose],
    queryFn: () =>
      'id' in whose
        ? callApi(api.GET('/quality/people/{id}', { params: { path: whose } }), handledInline)
        : callApi(api.GET('/quality/rooms/{number}/{seat}', { params: { path: whose } }), handledInline),
    refetchInterval: ({ state }) => ('seat' in whose && !state.error ? 5000 : false),
  })
  return (
    <Loaded query={query}>
      {(timeline) =>
        timeline.samples.length > 0 || timeline.person.seconds > 0 ? (
          <Timeline {...timeline} />
        ) : (
          <Notice icon={IconChartLine} title={t('noSamples')} text={t('noSamplesAdvice')} />
        )
      }
    </Loaded>
  )
}

const [upColour, downColour] = ['var(--mantine-primary-color-5)', 'teal.7']

function Timeline({ person, samples }: Schemas['QualityTimeline']): ReactNode {
  const t = useText()
  const d = useDashboardText()
  const format = useFormat()
  const [points, changes] = [pointsOf(samples), changesOf(samples)]
  const marks = changes.filter(({ reconnections }) => reconnections > 0).map(({ at }) => Date.parse(at))
  const both = (up: keyof Point, down: keyof Point) => [
    { name: up, label: t('series_up'), color: upColour },
    { name: down, label: t('series_down'), color: downColour, strokeDasharray: '5 3' },
  ]
  const worse: Series = { name: 'worseLoss', label: t('series_worse'), color: 'orange.7' }
  const shared = { points, marks }
  return (
    <Stack>
      <Verdict person={person} />
      <Text size="sm" c="dimmed">
        {[person.client, person.address, person.joinedAt && format(person.joinedAt)].filter(Boolean).join(' · ')}
      </Text>
      <Chart {...shared} title={t('lossChart')} atLeast={12} series={[...both('upLoss', 'downLoss'), worse]} />
      <Chart
        {...shared}
        title={t('delayChart')}
        atLeast={100}
        series={[{ name: 'delay', label: t('series_delay'), color: upColour }]}
      />
      <Chart {...shared} title={t('rateChart')} atLeast={100} series={both('upKbps', 'downKbps')} />
      <section aria-label={t('history')}>
        <Text size="sm" fw={600} mb={4}>
          {t('history')}
        </Text>
        <ScrollArea.Autosize mah={160} viewportProps={{ tabIndex: 0 }}>
          {changes.map(({ at, path, reconnections }) => (
            <Text key={at} size="sm">
              <Text span inherit c="dimmed" mr="sm">
                {format(at, 'preciseTime')}
              </Text>
              {[reconnections > 0 && t('reconnected', { count: reconnections }), path && d(`path_${path}`)]
                .filter(Boolean)
                .join(' · ')}
            </Text>
          ))}
        </ScrollArea.Autosize>
      </section>
    </Stack>
  )
}

interface Series {
  name: keyof Point
  label: string
  color: string
}

interface ChartProps {
  title: string
  points: Point[]
  series: Series[]
  /** The times of reconnections. */
  marks: number[]
  /** The axis reaches at least this high, so that a harmless ripple does not fill the chart. */
  atLeast: number
}

function Chart({ title, points, series, marks, atLeast }: ChartProps): ReactNode {
  const format = useFormat()
  const shown = series.filter(({ name }) => points.some((point) => point[name] !== undefined))
  if (shown.length === 0) return null
  const brief = (points.at(-1)?.at ?? 0) - (points[0]?.at ?? 0) < 600_000
  return (
    <section aria-label={title}>
      <Text size="sm" fw={600} mb={shown.length > 1 ? 0 : 'xs'}>
        {title}
      </Text>
      <LineChart
        h={shown.length > 1 ? 170 : 130}
        data={points}
        dataKey="at"
        series={shown}
        curveType="linear"
        connectNulls={false}
        withDots={points.length < 20}
        withLegend={shown.length > 1}
        referenceLines={marks.map((x) => ({ x, color: 'orange.7' }))}
        textColor="var(--mantine-color-dimmed)"
        gridColor="var(--line)"
        tickLine="none"
        xAxisProps={{
          type: 'number',
          domain: ['dataMin', 'dataMax'],
          minTickGap: 32,
          tickFormatter: (at: number) => format(at, brief ? 'preciseTime' : 'time'),
        }}
        yAxisProps={{
          allowDecimals: false,
          tickCount: 3,
          width: 48,
          domain: [0, (top: number) => Math.max(atLeast, 2 * Math.ceil(top / 2))],
        }}
        tooltipProps={{
          content: ({ label, payload }) => (
            <ChartTooltip label={label && format(Number(label), 'preciseTime')} payload={payload} series={shown} />
          ),
        }}
      />
    </section>
  )
}
