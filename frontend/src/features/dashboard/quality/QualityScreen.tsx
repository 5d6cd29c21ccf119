import { Button, SegmentedControl, Text, TextInput } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { IconActivityHeartbeat, IconCircleCheck, IconSearch } from '@tabler/icons-react'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { useFormat } from '@/session/time'
import { openDialog } from '@/ui/dialogs/dialogs'
import { Loaded } from '@/ui/layout/Loaded'
import { Notice } from '@/ui/layout/Notice'
import { Page, Panel } from '@/ui/layout/Page'
import { DataTable } from '@/ui/lists/DataTable'
import { MeetingNumber } from '@/ui/meeting/MeetingNumber'
import { useText as useDashboardText } from '../text'
import { CallPeople } from './CallPeople'
import { useText } from './text'

type Totals = Omit<Schemas['MeasuredNetwork'], 'prefix'>

export default function QualityScreen(): ReactNode {
  const t = useText()
  const [days, setDays] = useState(7)
  const period = (
    <SegmentedControl
      aria-label={t('period')}
      data={[1, 7, 30].map((count) => ({ value: count, label: t('days', { count }) }))}
      value={days}
      onChange={setDays}
    />
  )
  return (
    <Page title={t('title')} description={t('about')} actions={period}>
      <Calls days={days} />
      <Networks days={days} />
    </Page>
  )
}

/** The columns that calls and networks share. */
function useTotalColumns(): { title: string; cell(totals: Totals): ReactNode }[] {
  const t = useText()
  const share = (part: number, all: number) => `${Math.ceil((100 * part) / Math.max(1, all))}%`
  return [
    { title: t('poorTime'), cell: ({ poorSeconds, seconds }) => share(poorSeconds, seconds) },
    { title: t('unsteadyTime'), cell: ({ unsteadySeconds, seconds }) => share(unsteadySeconds, seconds) },
    { title: t('meanLoss'), cell: ({ lossPercent }) => `${lossPercent}%` },
    { title: t('meanDelay'), cell: ({ delayMs }) => `${delayMs} ms` },
    { title: t('reconnections'), cell: ({ reconnections }) => reconnections },
  ]
}

function Calls({ days }: { days: number }): ReactNode {
  const t = useText()
  const d = useDashboardText()
  const c = useCommon()
  const format = useFormat()
  const totals = useTotalColumns()
  const [order, setOrder] = useState<'worst' | 'latest'>('worst')
  const [typed, setTyped] = useState('')
  const [number] = useDebouncedValue(typed.replace(/\D/g, ''), 300)
  const query = useQuery({
    queryKey: ['qualityCalls', days, order, number],
    queryFn: () => callApi(api.GET('/quality/calls', { params: { query: { days, order, number } } }), handledInline),
    placeholderData: keepPreviousData,
  })
  const filters = (
    <>
      <TextInput
        size="xs"
        inputMode="numeric"
        maxLength={20}
        leftSection={<IconSearch size={14} />}
        aria-label={t('findNumber')}
        placeholder={t('findNumber')}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
      <SegmentedControl
        size="xs"
        disabled={number !== ''}
        data={(['worst', 'latest'] as const).map((value) => ({ value, label: t(`order_${value}`) }))}
        value={number ? 'latest' : order}
        onChange={setOrder}
      />
    </>
  )
  const empty =
    order === 'worst' && !number ? (
      <Notice icon={IconCircleCheck} title={t('noBadCalls')} text={t('noBadCallsAdvice')} />
    ) : (
      <Notice icon={IconActivityHeartbeat} title={t('noCalls')} text={t('noCallsAdvice')} />
    )
  return (
    <Panel title={t('calls')} actions={filters}>
      <Loaded query={query}>
        {(calls) =>
          calls.length === 0 ? (
            empty
          ) : (
            <DataTable<Schemas['MeasuredCall']>
              items={calls}
              minWidth={900}
              keyOf={({ id }) => id}
              columns={[
                {
                  title: d('topic'),
                  cell: ({ topic, number, startedAt }) => (
                    <>
                      {topic || t('untitled')}
                      <Text component="div" size="xs" c="dimmed">
                        <MeetingNumber number={number} /> · {format(startedAt)}
                      </Text>
                    </>
                  ),
                },
                {
                  title: t('poorPeople'),
                  cell: ({ poorPeople, people }) => t('ofAll', { some: poorPeople, all: people }),
                },
                ...totals,
                {
                  title: c('actions'),
                  pinned: true,
                  cell: ({ id, topic, number }) => (
                    <Button
                      size="xs"
                      variant="default"
                      onClick={() => openDialog(topic || number, () => <CallPeople id={id} />, '62rem')}
                    >
                      {d('details')}
                    </Button>
                  ),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Panel>
  )
}

function Networks({ days }: { days: number }): ReactNode {
  const t = useText()
  const totals = useTotalColumns()
  const query = useQuery({
    queryKey: ['qualityNetworks', days],
    queryFn: () => callApi(api.GET('/quality/networks', { params: { query: { days } } }), handledInline),
    placeholderData: keepPreviousData,
  })
  return (
    <Panel title={t('networks')} description={t('networksAbout')}>
      <Loaded query={query}>
        {(networks) =>
          networks.length === 0 ? (
            <Notice icon={IconCircleCheck} title={t('noBadNetworks')} />
          ) : (
            <DataTable<Schemas['MeasuredNetwork']>
              items={networks}
              keyOf={({ prefix }) => prefix}
              columns={[
                { title: t('network'), cell: ({ prefix }) => prefix },
                { title: t('joins'), cell: ({ people }) => people },
                ...totals,
              ]}
            />
          )
        }
      </Loaded>
    </Panel>
  )
}
