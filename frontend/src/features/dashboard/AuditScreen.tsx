import { Group, Select } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { api, asFile, callApi, download, handledInline } from '@/api/client'
import { useLanguage } from '@/i18n/language'
import { serverHas } from '@/session/site'
import { dayRangeBounds, useFormat, useZone, wallClockIn } from '@/session/time'
import { type DayRange, DayRangeInput } from '@/ui/forms/DateInputs'
import { Page } from '@/ui/layout/Page'
import { ExportButton } from '@/ui/lists/ExportButton'
import { filterWidth } from '@/ui/lists/filterWidth'
import { PagedTable, SearchBox, useList } from '@/ui/lists/PagedList'
import { VerifyButton } from './evidence/VerifyButton'
import { LoggedPerson } from './LoggedPerson'
import { useText } from './text'

const kinds = ['signIn', 'change', 'export', 'meeting'] as const

export default function AuditScreen(): ReactNode {
  const t = useText()
  const format = useFormat()
  const timezone = useZone()
  const [kind, setKind] = useState<(typeof kinds)[number]>()
  const [days, setDays] = useState<DayRange>([null, null])
  const filter = { kind, ...dayRangeBounds(days, timezone) }
  const list = useList(['audit', filter, useLanguage()], (paging) =>
    callApi(api.GET('/audit/page', { params: { query: { ...paging, ...filter } } }), handledInline),
  )
  const query = { ...filter, timezone, keywords: list.paging.keywords }
  const save = () => download(api.GET('/audit/_export', { ...asFile, params: { query } }))
  return (
    <Page
      title={t('audit')}
      actions={
        <>
          {serverHas('security') && <VerifyButton />}
          <ExportButton save={save} />
        </>
      }
    >
      <Group gap="xs">
        <SearchBox list={list} label={t('searchAudit')} />
        <Select
          {...filterWidth(170)}
          clearable
          aria-label={t('anyKind')}
          placeholder={t('anyKind')}
          data={kinds.map((value) => ({ value, label: t(`kind_${value}`) }))}
          value={kind ?? null}
          onChange={(chosen) => setKind(kinds.find((value) => value === chosen))}
        />
        <DayRangeInput value={days} today={wallClockIn(Date.now(), timezone)} onChange={setDays} />
      </Group>
      <PagedTable
        list={list}
        minWidth={960}
        keyOf={({ id }) => id}
        columns={[
          { title: t('time'), width: 215, cell: ({ at }) => format(at, 'precise') },
          { title: t('who'), cell: ({ actor }) => (actor ? <LoggedPerson text={actor} /> : t('server')) },
          { title: t('action'), cell: ({ actionName }) => actionName },
          { title: t('target'), cell: ({ target }) => target },
          { title: t('detail'), cell: ({ detail }) => detail },
          { title: t('address'), cell: ({ address }) => address },
        ]}
      />
    </Page>
  )
}
