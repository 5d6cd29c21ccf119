import { Badge, Button, Group, Stack, Text } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { serverHas } from '@/session/site'
import { useSave } from '@/session/useSave'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import { Loaded } from '@/ui/layout/Loaded'
import { DataTable } from '@/ui/lists/DataTable'
import { PersonLabel } from '@/ui/UserAvatar'
import { ChartsButton } from './quality/PersonCharts'
import { useText as useQualityText } from './quality/text'
import { useText } from './text'

const colours = { good: 'teal', fair: 'orange', poor: 'danger' }

/** Shows the connection quality of everyone in a room, the worst first. */
export function LiveRoom({ room: { number, topic }, done }: { room: Schemas['Summary']; done(): void }): ReactNode {
  const t = useText()
  const q = useQualityText()
  const c = useCommon()
  const detailed = serverHas('teamPlanning')
  const params = { path: { number } }
  const query = useQuery({
    queryKey: ['liveRoom', number],
    queryFn: () => callApi(api.GET('/dashboard/rooms/{number}', { params }), handledInline),
    refetchInterval: 3000,
  })
  const end = useSave(() => callApi(api.DELETE('/dashboard/rooms/{number}', { params })), {
    successMessage: t('ended'),
    after: done,
  })
  const severity = ({ seat }: Schemas['Connection']) => [undefined, 'fair', 'poor'].indexOf(seat.quality)
  return (
    <Stack>
      <Loaded query={query}>
        {(people) => (
          <DataTable
            items={people.toSorted((a, b) => severity(b) - severity(a))}
            minWidth={640}
            keyOf={({ seat }) => seat.id}
            columns={[
              { title: t('person'), cell: ({ seat }) => <PersonLabel name={seat.name} path={seat.avatar} /> },
              {
                title: t('address'),
                cell: ({ address, client }) => (
                  <>
                    {address}
                    <Text size="xs" c="dimmed">
                      {client}
                    </Text>
                  </>
                ),
              },
              { title: t('path'), cell: ({ report: { path } }) => (path ? t(`path_${path}`) : '–') },
              {
                title: t('loss'),
                cell: ({ report: { path, lossPercent, directions } }) =>
                  !path ? (
                    '–'
                  ) : directions ? (
                    <UpAndDown up={`${directions.upLossPercent}%`} down={`${directions.downLossPercent}%`} />
                  ) : (
                    `${lossPercent}%`
                  ),
              },
              detailed && {
                title: q('rateChart'),
                cell: ({ report: { path, directions } }) =>
                  path && directions ? <UpAndDown up={directions.upKbps} down={directions.downKbps} /> : '–',
              },
              { title: t('delay'), cell: ({ report }) => (report.path ? `${report.delayMs} ms` : '–') },
              {
                title: t('quality'),
                cell: ({ seat: { quality = 'good' as const, away }, report }) =>
                  away ? (
                    t('away')
                  ) : report.path ? (
                    <Badge color={colours[quality]}>{t(`quality_${quality}`)}</Badge>
                  ) : (
                    '–'
                  ),
              },
              detailed && {
                title: c('actions'),
                pinned: true,
                cell: ({ seat }) =>
                  seat.place === 'inside' && <ChartsButton name={seat.name} whose={{ number, seat: seat.id }} />,
              },
            ]}
          />
        )}
      </Loaded>
      <Group justify="end">
        <Button
          color="danger"
          loading={end.isPending}
          onClick={async () => (await confirmDialog(t('end'), t('endQuestion', { topic }), t('end'))) && end.mutate()}
        >
          {t('end')}
        </Button>
      </Group>
    </Stack>
  )
}

function UpAndDown({ up, down }: { up: ReactNode; down: ReactNode }): ReactNode {
  const q = useQualityText()
  return (
    <Text size="sm" style={{ whiteSpace: 'nowrap' }}>
      {q('series_up')} {up}
      <br />
      {q('series_down')} {down}
    </Text>
  )
}
