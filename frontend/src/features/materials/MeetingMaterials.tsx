import { Button, Tabs } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useRef } from 'react'
import { Link, useNavigate } from 'react-router'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useMaterialTabs } from '@/components/documents/useMaterialTabs'
import { useCommon } from '@/i18n/common'
import { serverHas } from '@/session/site'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import { Loaded } from '@/ui/layout/Loaded'
import { Page } from '@/ui/layout/Page'
import { pastPath } from '@/ui/meeting/pastPath'
import { useText } from './text'

type Materials = Schemas['MaterialsView']

export function MeetingMaterials({ id }: { id: number }): ReactNode {
  const query = useQuery({
    queryKey: ['materials', id],
    queryFn: () => callApi(api.GET('/materials/{id}', { params: { path: { id } } }), handledInline),
  })
  return <Loaded query={query}>{(materials) => <MaterialsPage materials={materials} />}</Loaded>
}

function MaterialsPage({ materials }: { materials: Materials }): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const navigate = useNavigate()
  const { id, topic, meetingId, at, held, hasNotes, mayDelete, confidential } = materials
  const remove = useSave(() => callApi(api.DELETE('/materials/{id}', { params: { path: { id } } })), {
    successMessage: c('deleted'),
    after: () => navigate('/materials', { replace: true }),
  })
  const confirmRemoval = async () => {
    if (await confirmDialog(c('delete'), t('deleteQuestion', { topic, date: format(at) }), c('delete'))) remove.mutate()
  }
  const tabs = useMaterialTabs(materials)
  const first = useRef((!hasNotes && tabs[1]?.name) || 'notes')
  const actions = (
    <>
      {held && serverHas('teamPlanning') && (
        <Button component={Link} to={pastPath(meetingId, at)} variant="default">
          {t('meetingPage')}
        </Button>
      )}
      <Button component={Link} to="/materials" variant="default">
        {t('all')}
      </Button>
      {mayDelete && (
        <Button variant="default" c="var(--mantine-color-error)" onClick={confirmRemoval}>
          {c('delete')}
        </Button>
      )}
    </>
  )
  return (
    <Page
      title={topic}
      description={[format(at), !held && t('upcoming'), confidential && t('confidential')].filter(Boolean).join(' · ')}
      actions={actions}
    >
      <Tabs defaultValue={first.current} keepMounted={false}>
        <Tabs.List mb="md">
          {tabs.map(({ name, label }) => (
            <Tabs.Tab key={name} value={name}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(({ name, content }) => (
          <Tabs.Panel key={name} value={name}>
            {content}
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  )
}
