import { Group, SimpleGrid, Text } from '@mantine/core'
import { IconUserCheck } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { useLanguage } from '@/i18n/language'
import { formatSpan, useFormat } from '@/session/time'
import { formatDuration } from '@/ui/format'
import { Notice } from '@/ui/layout/Notice'
import { Paged, PagedTable, SearchBox, useList } from '@/ui/lists/PagedList'
import { PersonLabel } from '@/ui/UserAvatar'
import { useText } from './text'

export interface RunPath {
  id: number
  run: number
}

/** Lists those who came. The server gives the details only to hosts. */
export function Present({ path, detailed }: { path: RunPath; detailed: boolean }): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const list = useList(['present', path, useLanguage()], async (query) => {
    const page = await callApi(api.GET('/meetings/{id}/runs/{run}/present', { params: { path, query } }), handledInline)
    return { ...page, list: page.list.map((person, place) => ({ ...person, place })) }
  })
  return (
    <>
      <Group>
        <SearchBox list={list} label={t('searchPeople')} />
      </Group>
      {detailed ? (
        <PagedTable
          list={list}
          keyOf={({ place }) => place}
          columns={[
            { title: c('name'), cell: (p) => <PersonLabel name={p.name} detail={p.roleName} /> },
            { title: t('contact'), cell: (p) => <Lines first={p.realName} second={p.email ?? p.phone} /> },
            { title: t('device'), cell: (p) => <Lines first={p.address} second={p.client} /> },
            {
              title: t('stay'),
              cell: ({ joinedAt = '', leftAt }) => (
                <Lines
                  first={formatSpan(format, { start: joinedAt, end: leftAt ?? joinedAt }, false)}
                  second={leftAt ? '' : t('stillThere')}
                />
              ),
            },
            { title: t('duration'), cell: (p) => formatDuration(p.seconds ?? 0) },
          ]}
        />
      ) : (
        <Paged list={list}>
          {(people) => <Names people={people.map(({ name, roleName }) => ({ name, detail: roleName }))} />}
        </Paged>
      )}
    </>
  )
}

export function Absent({ path }: { path: RunPath }): ReactNode {
  const t = useText()
  const list = useList(['absent', path], (query) =>
    callApi(api.GET('/meetings/{id}/runs/{run}/absent', { params: { path, query } }), handledInline),
  )
  return (
    <>
      <Group justify="space-between">
        <SearchBox list={list} label={t('searchPeople')} />
        <Text size="sm" c="dimmed">
          {t('absentAbout')}
        </Text>
      </Group>
      <Paged list={list} empty={<Notice icon={IconUserCheck} title={t('allCame')} />}>
        {(people) => (
          <Names
            people={people.map(({ name, email, optional }) => ({
              name,
              detail: optional ? t('optional') : email === name ? undefined : email,
            }))}
          />
        )}
      </Paged>
    </>
  )
}

function Names({ people }: { people: { name: string; detail?: string }[] }): ReactNode {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2, lg: 3 }} p="md">
      {[...people.entries()].map(([place, person]) => (
        <PersonLabel key={place} {...person} />
      ))}
    </SimpleGrid>
  )
}

function Lines({ first, second }: { first?: string; second?: string }): ReactNode {
  return (
    <>
      <Text size="sm" truncate maw={220} title={first}>
        {first || '–'}
      </Text>
      <Text size="xs" c="dimmed" truncate maw={220} title={second}>
        {second}
      </Text>
    </>
  )
}
