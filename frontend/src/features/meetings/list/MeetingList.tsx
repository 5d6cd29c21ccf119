import { Box, Button, Group } from '@mantine/core'
import { IconCalendarEvent } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { useLanguage } from '@/i18n/language'
import { Notice } from '@/ui/layout/Notice'
import { Paged, SearchBox, useLinkedList } from '@/ui/lists/PagedList'
import { schedule } from '../dialogs'
import { usePrincipals } from '../planning/queries'
import { refreshMs } from '../queries'
import { useText } from '../text'
import { MeetingRows } from './MeetingRow'

type When = 'upcoming' | 'previous'

export function MeetingList({ when, kind }: { when: When; kind?: 'webinar' }): ReactNode {
  const t = useText()
  const list = useLinkedList(
    ['meetings', when, kind, useLanguage()],
    (paging) => callApi(api.GET('/meetings/page', { params: { query: { ...paging, when, kind } } }), handledInline),
    refreshMs,
  )
  return (
    <>
      <Group>
        <SearchBox list={list} label={t('searchMeetings')} />
      </Group>
      <Paged
        list={list}
        empty={
          kind ? (
            <Notice icon={IconCalendarEvent} title={t('noWebinars')} text={t('noWebinarsAdvice')} />
          ) : (
            <NoMeetings when={when} />
          )
        }
      >
        {(entries) => (
          <Box p="md">
            <MeetingRows entries={entries} />
          </Box>
        )}
      </Paged>
    </>
  )
}

/** A meeting that a delegate schedules for somebody else is not in the delegate's list, so this says where it is. */
function NoMeetings({ when }: { when: When }): ReactNode {
  const t = useText()
  const isDelegate = usePrincipals().length > 0
  return (
    <Notice icon={IconCalendarEvent} title={t(`none_${when}`)} text={t(isDelegate ? 'delegateAdvice' : 'noneAdvice')}>
      {when === 'upcoming' && <Button onClick={() => schedule()}>{t('schedule')}</Button>}
    </Notice>
  )
}
