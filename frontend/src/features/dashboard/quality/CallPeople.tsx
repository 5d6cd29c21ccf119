import { Button, Stack } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { Loaded } from '@/ui/layout/Loaded'
import { DataTable } from '@/ui/lists/DataTable'
import { PersonLabel } from '@/ui/UserAvatar'
import { useText as useDashboardText } from '../text'
import { ChartsButton } from './PersonCharts'
import { useText } from './text'
import { ShortVerdict } from './Verdict'

const shownAtFirst = 50

/** Lists the people of a call with a verdict each, the worst first. */
export function CallPeople({ id }: { id: number }): ReactNode {
  const t = useText()
  const d = useDashboardText()
  const c = useCommon()
  const [all, setAll] = useState(false)
  const query = useQuery({
    queryKey: ['qualityCall', id],
    queryFn: () => callApi(api.GET('/quality/calls/{id}', { params: { path: { id } } }), handledInline),
  })
  return (
    <Loaded query={query}>
      {(people) => (
        <Stack>
          <DataTable
            items={all ? people : people.slice(0, shownAtFirst)}
            keyOf={({ id }) => id}
            columns={[
              {
                title: d('person'),
                cell: ({ name, address }) => <PersonLabel name={name || t('untitled')} detail={address} />,
              },
              { title: t('verdict'), cell: (person) => <ShortVerdict person={person} /> },
              { title: t('device'), cell: ({ client }) => client || '–' },
              { title: d('path'), cell: ({ path }) => (path ? d(`path_${path}`) : '–') },
              {
                title: c('actions'),
                pinned: true,
                cell: ({ id, name }) => <ChartsButton name={name} whose={{ id }} />,
              },
            ]}
          />
          {!all && people.length > shownAtFirst && (
            <Button variant="subtle" onClick={() => setAll(true)}>
              {t('showAll', { all: people.length })}
            </Button>
          )}
        </Stack>
      )}
    </Loaded>
  )
}
