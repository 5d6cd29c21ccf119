import { Badge, Button, Group, Select, Switch, Text } from '@mantine/core'
import { IconId } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { api, asFile, callApi, download, handledInline } from '@/api/client'
import { useLanguage } from '@/i18n/language'
import { dayRangeBounds, useFormat, useZone, wallClockIn } from '@/session/time'
import { openDialog } from '@/ui/dialogs/dialogs'
import { formatDuration } from '@/ui/format'
import { type DayRange, DayRangeInput } from '@/ui/forms/DateInputs'
import { Notice } from '@/ui/layout/Notice'
import { ExportButton } from '@/ui/lists/ExportButton'
import { filterWidth } from '@/ui/lists/filterWidth'
import { PagedTable, SearchBox, useList } from '@/ui/lists/PagedList'
import { formatMeetingNumber } from '@/ui/meeting/number'
import { PersonLabel } from '@/ui/UserAvatar'
import { DepartmentFilter } from './DepartmentInputs'
import { DepartmentSums } from './DepartmentSums'
import { useHasDepartments } from './DepartmentTree'
import type { Option } from './SearchSelect'
import { useText } from './text'

const identities = { account: 'teal', sms: 'blue', declared: 'gray' } as const
type Identity = keyof typeof identities

/** Lists real-name attendance records: those of one meeting for its host, or of all meetings for an administrator. */
export function AttendanceRecords({ meeting, confidential }: { meeting?: number; confidential?: boolean }): ReactNode {
  const t = useText()
  const format = useFormat()
  const timezone = useZone()
  const [identity, setIdentity] = useState<Identity>()
  const [days, setDays] = useState<DayRange>([null, null])
  const [merged, setMerged] = useState(meeting !== undefined) // A host wants one row per person.
  const [department, setDepartment] = useState<Option | null>(null)
  const summable = useHasDepartments() && !meeting
  const filter = { identity, merged, departmentId: department?.id, ...dayRangeBounds(days, timezone) }
  const list = useList(['records', meeting, filter, useLanguage()], (paging) => {
    const query = { ...paging, ...filter }
    return callApi(
      meeting
        ? api.GET('/meetings/{id}/attendance', { params: { path: { id: meeting }, query } })
        : api.GET('/joinedUsers/page', { params: { query } }),
      handledInline,
    )
  })
  const save = () => {
    const query = { ...filter, timezone, keywords: list.paging.keywords }
    return download(
      meeting
        ? api.GET('/meetings/{id}/report', { ...asFile, params: { path: { id: meeting }, query } })
        : api.GET('/joinedUsers/_export', { ...asFile, params: { query } }),
    )
  }
  const filtered = identity || days[0] || department
  const sum = () =>
    openDialog(t('sums'), () => <DepartmentSums filter={{ ...filter, keywords: list.paging.keywords }} />, 'lg')
  return (
    <>
      <Group gap="xs">
        <SearchBox list={list} label={t(meeting ? 'searchPeople' : 'searchRecords')} />
        <Select
          {...filterWidth(160)}
          clearable
          aria-label={t('identity')}
          placeholder={t('identity')}
          data={(Object.keys(identities) as Identity[]).map((value) => ({ value, label: t(`identity_${value}`) }))}
          value={identity ?? null}
          onChange={(chosen) => setIdentity(chosen ?? undefined)}
        />
        <DepartmentFilter value={department} onChange={setDepartment} />
        <DayRangeInput value={days} today={wallClockIn(Date.now(), timezone)} onChange={setDays} />
        <Switch label={t('merged')} checked={merged} onChange={() => setMerged(!merged)} />
        <Group gap="xs" ml="auto">
          {summable && (
            <Button variant="default" onClick={sum}>
              {t('sums')}
            </Button>
          )}
          {!confidential && <ExportButton save={save} />}
        </Group>
      </Group>
      {meeting && !confidential && (
        <Text size="xs" c="dimmed">
          {t('reportHolds')}
        </Text>
      )}
      <PagedTable
        list={list}
        minWidth={meeting ? 900 : 1060}
        keyOf={({ id }) => id}
        empty={!filtered && <Notice icon={IconId} title={t('noRecords')} text={t('noRecordsAdvice')} />}
        columns={[
          !meeting && {
            title: t('meeting'),
            cell: (r) => twoLines(r.topic, formatMeetingNumber(r.meetingNumber)),
          },
          { title: t('displayName'), cell: (r) => <PersonLabel name={r.displayName} detail={r.roleName} /> },
          { title: t('realName'), cell: (r) => twoLines(r.realName || '–', r.groupName) },
          { title: t('contact'), cell: (r) => twoLines(r.phone || r.email || '–', r.phone && r.email) },
          {
            title: t('identity'),
            cell: (r) => (
              <Badge color={identities[r.identity]} miw="max-content">
                {t(`identity_${r.identity}`)}
              </Badge>
            ),
          },
          { title: t('device'), cell: (r) => twoLines(r.address, r.client) },
          {
            title: t('joinedAndLeft'),
            cell: (r) =>
              twoLines(format(r.joinedAt, 'precise'), r.leftAt ? format(r.leftAt, 'precise') : t('stillThere')),
          },
          {
            title: t('duration'),
            cell: (r) => twoLines(formatDuration(r.seconds), merged && t('joins', { count: r.joins })),
          },
        ]}
      />
    </>
  )
}

function twoLines(first: string, second: string | false): ReactNode {
  return (
    <>
      <Text size="sm" truncate maw={200} title={first}>
        {first}
      </Text>
      <Text size="xs" c="dimmed" truncate maw={200}>
        {second}
      </Text>
    </>
  )
}
