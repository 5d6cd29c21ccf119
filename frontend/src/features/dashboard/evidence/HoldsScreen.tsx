import { Button, Group, Text } from '@mantine/core'
import { IconGavel, IconPlus } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { isAdmin, isOwner, useMe } from '@/session/me'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { confirmDialog, openDialog } from '@/ui/dialogs/dialogs'
import { Notice } from '@/ui/layout/Notice'
import { Page } from '@/ui/layout/Page'
import { PagedTable, SearchBox, useList } from '@/ui/lists/PagedList'
import { formatMeetingNumber } from '@/ui/meeting/number'
import { LoggedPerson } from '../LoggedPerson'
import { HoldForm } from './HoldForm'
import { useText } from './text'

type Hold = Schemas['LegalHold']

export default function HoldsScreen(): ReactNode {
  const t = useText()
  const me = useMe()
  const format = useFormat()
  const list = useList(['holds'], (query) => callApi(api.GET('/holds/page', { params: { query } }), handledInline))
  const lift = useSave((id: number) => callApi(api.DELETE('/holds/{id}', { params: { path: { id } } })), {
    successMessage: t('lifted'),
  })
  const confirmLift = async ({ id, name, number }: Hold) => {
    if (await confirmDialog(t('liftTitle'), t('liftAbout', { name: name || number }), t('lift'))) lift.mutate(id)
  }
  const place = isAdmin(me) && (
    <Button
      leftSection={<IconPlus size={16} />}
      onClick={() => openDialog(t('place'), (done) => <HoldForm done={done} />)}
    >
      {t('place')}
    </Button>
  )
  return (
    <Page title={t('holds')} actions={place}>
      <Text size="sm" c="dimmed">
        {t('holdsAbout')}
      </Text>
      <Group>
        <SearchBox list={list} label={t('searchHolds')} />
      </Group>
      <PagedTable
        list={list}
        keyOf={({ id }) => id}
        empty={<Notice icon={IconGavel} title={t('noHolds')} text={t('noHoldsAdvice')} />}
        columns={[
          { title: t('subject'), cell: (hold) => <Subject hold={hold} /> },
          { title: t('reason'), cell: ({ reason }) => reason },
          { title: t('placedBy'), cell: ({ placedBy }) => <LoggedPerson text={placedBy} /> },
          { title: t('placedAt'), width: 215, cell: ({ placedAt }) => format(placedAt, 'precise') },
          isOwner(me) && {
            title: t('actions'),
            width: 90,
            pinned: true,
            cell: (hold) => (
              <Button variant="subtle" size="compact-sm" onClick={() => confirmLift(hold)}>
                {t('lift')}
              </Button>
            ),
          },
        ]}
      />
    </Page>
  )
}

function Subject({ hold: { name, number } }: { hold: Hold }): ReactNode {
  const t = useText()
  if (!number) return <LoggedPerson text={name} />
  return (
    <>
      <Text size="sm" fw={500}>
        {name || t('meeting')}
      </Text>
      <Text size="xs" c="dimmed">
        {formatMeetingNumber(number)}
      </Text>
    </>
  )
}
