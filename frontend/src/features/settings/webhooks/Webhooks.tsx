import { Button, Checkbox, Menu, SimpleGrid, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { serverHas } from '@/session/site'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { confirmDialog, openDialog } from '@/ui/dialogs/dialogs'
import { showSecret } from '@/ui/dialogs/showSecret'
import { changedFields } from '@/ui/forms/changedFields'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { Loaded } from '@/ui/layout/Loaded'
import { Panel, Row, Rows } from '@/ui/layout/Page'
import { RowMenu } from '@/ui/lists/RowMenu'
import { useText as useSettingsText } from '../text'
import { Deliveries } from './Deliveries'
import { useText } from './text'

type Webhook = Schemas['WebhookView']
type Fields = Schemas['WebhookForm']

const eventNames = {
  'meeting.created': 'meetingCreated',
  'meeting.updated': 'meetingUpdated',
  'meeting.deleted': 'meetingDeleted',
  'meeting.started': 'meetingStarted',
  'meeting.ended': 'meetingEnded',
  'participant.joined': 'participantJoined',
  'participant.left': 'participantLeft',
  'recording.ready': 'recordingReady',
  'transcript.ready': 'transcriptReady',
  'user.created': 'userCreated',
  'user.disabled': 'userDisabled',
} as const
const everyEvent = Object.keys(eventNames) as Fields['events']
/** A new webhook starts with these, and an older server has no others. */
const basicEvents: Fields['events'] = ['meeting.started', 'meeting.ended', 'recording.ready']

export function Webhooks(): ReactNode {
  const t = useText()
  const s = useSettingsText()
  const webhooks = useQuery({ queryKey: ['webhooks'], queryFn: () => callApi(api.GET('/webhooks'), handledInline) })
  const add = async () => {
    const added = await openDialog<Webhook>(t('addWebhook'), (done) => <WebhookForm done={done} />)
    if (added?.secret) await showSecret(t('signingSecret'), t('signingSecretAbout'), added.secret)
  }
  const button = (
    <Button size="xs" onClick={add}>
      {t('addWebhook')}
    </Button>
  )
  return (
    <Panel title={s('tab_webhooks')} description={s('about_webhooks')} actions={button}>
      <Loaded query={webhooks}>
        {(list) =>
          list.length > 0 && (
            <Rows>
              {list.map((webhook) => (
                <WebhookRow key={webhook.id} webhook={webhook} />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Panel>
  )
}

function WebhookRow({ webhook }: { webhook: Webhook }): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const { id, url, events, triedAt, problem, waiting, dropped = 0, droppedAt } = webhook
  const params = { path: { id } }
  const ping = useSave(() => callApi(api.POST('/webhooks/{id}/test', { params })), { successMessage: t('pinged') })
  const remove = useSave(() => callApi(api.DELETE('/webhooks/{id}', { params })), { successMessage: c('deleted') })
  const edit = () => openDialog<Webhook>(c('edit'), (done) => <WebhookForm webhook={webhook} done={done} />)
  const askToRemove = async () => {
    if (await confirmDialog(c('delete'), t('deleteWebhook', { url }), c('delete'))) remove.mutate()
  }
  const about = (
    <>
      {events.map((event) => t(eventNames[event])).join(' · ')}
      {triedAt && (
        <Text size="sm" c={problem ? 'var(--mantine-color-error)' : undefined}>
          {t(problem ? 'lastFailed' : 'lastDelivered', { when: format(triedAt), problem })}
        </Text>
      )}
      {!!waiting && <Text size="sm">{t('waiting', { count: waiting })}</Text>}
      {droppedAt && <Text size="sm">{t('dropped', { count: dropped, when: format(droppedAt) })}</Text>}
    </>
  )
  return (
    <Row label={<span style={{ overflowWrap: 'anywhere' }}>{url}</span>} description={about}>
      <Button variant="default" size="xs" loading={ping.isPending} onClick={() => ping.mutate()}>
        {t('ping')}
      </Button>
      {serverHas('teamPlanning') && (
        <Button
          variant="default"
          size="xs"
          onClick={() => openDialog(t('deliveries'), () => <Deliveries id={id} />, '56rem')}
        >
          {t('deliveries')}
        </Button>
      )}
      <RowMenu name={url}>
        <Menu.Item onClick={edit}>{c('edit')}</Menu.Item>
        <Menu.Item color="danger" onClick={askToRemove}>
          {c('delete')}
        </Menu.Item>
      </RowMenu>
    </Row>
  )
}

function WebhookForm({ webhook, done }: { webhook?: Webhook; done(saved?: Webhook): void }): ReactNode {
  const t = useText()
  const form = useForm<Fields>({
    initialValues: { url: webhook?.url ?? '', events: webhook?.events ?? basicEvents },
    validate: { events: (events) => (events.length > 0 ? null : t('chooseEvent')) },
  })
  const save = useSave(
    (body: Fields) =>
      callApi(
        webhook
          ? api.PUT('/webhooks/{id}', { params: { path: { id: webhook.id } }, body: changedFields(webhook, body) })
          : api.POST('/webhooks', { body }),
        showFieldError(form),
      ),
    { after: done },
  )
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <TextInput
        label={t('webhookUrl')}
        placeholder="https://oa.example.com/meetclub"
        data-autofocus
        {...form.getInputProps('url')}
      />
      <Checkbox.Group label={t('events')} {...form.getInputProps('events')}>
        <SimpleGrid cols={2} spacing="xs" my="xs">
          {(serverHas('teamPlanning') ? everyEvent : basicEvents).map((event) => (
            <Checkbox key={event} value={event} label={t(eventNames[event])} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <DialogButtons busy={save.isPending} onCancel={done} />
    </Form>
  )
}
