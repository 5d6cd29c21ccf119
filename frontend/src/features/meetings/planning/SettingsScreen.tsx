import { Button, Chip, Group, Input, NativeSelect, Text } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, callApi } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { useLanguage } from '@/i18n/language'
import { useMe } from '@/session/me'
import { formatIn, useZone } from '@/session/time'
import { useSave } from '@/session/useSave'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import { listOf } from '@/ui/format'
import { Form } from '@/ui/forms/Form'
import { Loaded } from '@/ui/layout/Loaded'
import { Page, Panel, Row, Rows } from '@/ui/layout/Page'
import { TimeField } from '@/ui/time/TimeField'
import { PeopleField } from '../form/PeopleField'
import { optionFor, pendingText, resolvePendingText, valuesOfKind } from '../form/personOptions'
import { text as meetingsText } from '../text'
import { delegationQuery, preferencesQuery, templatesQuery } from './queries'
import { useText } from './text'

type Preferences = Schemas['PlanningPreferences']

const savePreferences = (body: Preferences) => callApi(api.PUT('/profile/planning', { body }))

export default function SettingsScreen(): ReactNode {
  const t = useText()
  const preferences = useQuery(preferencesQuery)
  return (
    <Page title={t('settings')} narrow>
      <Panel title={t('delegates')} description={t('delegatesAbout')}>
        <Loaded query={useQuery(delegationQuery)}>
          {(delegation) => <Delegates key={JSON.stringify(delegation.users)} {...delegation} />}
        </Loaded>
      </Panel>
      <Panel title={t('workingHours')} description={t('workingHoursAbout', { zone: useZone() })}>
        <Loaded query={preferences}>{({ workingHours }) => workingHours && <Hours hours={workingHours} />}</Loaded>
      </Panel>
      <Panel title={t('reminders')}>
        <Loaded query={preferences}>{({ reminderMinutes }) => <Reminder minutes={reminderMinutes} />}</Loaded>
      </Panel>
      <Panel title={t('templates')} description={t('templatesAbout')}>
        <Loaded query={useQuery(templatesQuery)}>{(list) => list.length > 0 && <Templates list={list} />}</Loaded>
      </Panel>
    </Page>
  )
}

function Delegates({ users, principals }: Schemas['Delegation']): ReactNode {
  const t = useText()
  const c = useCommon()
  const me = useMe()
  const [picked, setPicked] = useState(users.map((user) => optionFor('user', user)))
  const [error, setError] = useState('')
  const save = useSave((ids: number[]) => callApi(api.PUT('/profile/delegates', { body: { users: ids } })))
  const submit = async () => {
    const resolved = await resolvePendingText(picked, false, me.userId)
    const typed = pendingText(resolved)
    setPicked(resolved)
    setError(typed && meetingsText('notPicked', { typed }))
    if (!typed) save.mutate(valuesOfKind(resolved, 'user').map(Number))
  }
  return (
    <Form onSubmit={submit}>
      <PeopleField hostId={me.userId} label={t('mayScheduleForMe')} value={picked} error={error} onChange={setPicked} />
      <Group justify="space-between">
        <Text size="sm" c="dimmed">
          {principals.length > 0 && t('youScheduleFor', { names: listOf(principals.map(({ name }) => name)) })}
        </Text>
        <Button type="submit" loading={save.isPending}>
          {c('save')}
        </Button>
      </Group>
    </Form>
  )
}

const mondayFirst = [1, 2, 3, 4, 5, 6, 0]

function Hours({ hours }: { hours: Schemas['WorkingHours'] }): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = formatIn(useLanguage(), 'UTC')
  const nameOf = (weekday: number) => format(Date.UTC(2023, 0, 1 + weekday), 'weekday') // That year began on a Sunday.
  const needed = (value: { length: number }) => (value.length > 0 ? null : c('required'))
  const form = useForm({
    initialValues: { ...hours, days: hours.days.map(String) },
    validate: { days: needed, start: needed, end: needed },
  })
  const save = useSave(savePreferences)
  return (
    <Form
      onSubmit={form.onSubmit((values) => save.mutate({ workingHours: { ...values, days: values.days.map(Number) } }))}
    >
      <Input.Wrapper error={form.errors.days}>
        <Chip.Group multiple value={form.values.days} onChange={(days) => form.setFieldValue('days', days)}>
          <Group gap="xs">
            {mondayFirst.map((weekday) => (
              <Chip key={weekday} value={String(weekday)} variant="light">
                {nameOf(weekday)}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      </Input.Wrapper>
      <Group align="flex-end">
        {(['start', 'end'] as const).map((name) => (
          <div key={name} style={{ width: '6.5rem' }}>
            <TimeField
              label={t(`work_${name}`)}
              error={Boolean(form.errors[name])}
              value={form.values[name]}
              onChange={(time) => form.setFieldValue(name, time)}
            />
          </div>
        ))}
        <Button type="submit" ml="auto" loading={save.isPending}>
          {c('save')}
        </Button>
      </Group>
    </Form>
  )
}

function Reminder({ minutes }: { minutes: Preferences['reminderMinutes'] }): ReactNode {
  const t = useText()
  const save = useSave(savePreferences)
  const choices = [5, 10, 15, 30, 60].map((count) => ({ value: String(count), label: t('minutesBefore', { count }) }))
  const unset = minutes === undefined ? [{ value: '', label: t('byDefault') }] : []
  return (
    <Row label={t('remindMe')} description={t('remindersAbout')}>
      <NativeSelect
        aria-label={t('remindMe')}
        data={[...unset, ...choices, { value: '0', label: t('noReminder') }]}
        value={String((save.isPending ? save.variables.reminderMinutes : minutes) ?? '')}
        onChange={({ currentTarget }) =>
          save.mutate({ reminderMinutes: Number(currentTarget.value) as typeof minutes })
        }
      />
    </Row>
  )
}

function Templates({ list }: { list: Schemas['TemplateView'][] }): ReactNode {
  const t = useText()
  const c = useCommon()
  const remove = useSave((id: number) => callApi(api.DELETE('/templates/{id}', { params: { path: { id } } })), {
    successMessage: c('deleted'),
  })
  const askToRemove = async ({ id, name }: Schemas['TemplateView']) => {
    if (await confirmDialog(c('delete'), t('deleteTemplateAsk', { name }), c('delete'))) remove.mutate(id)
  }
  return (
    <Rows>
      {list.map((template) => (
        <Row key={template.id} label={template.name}>
          <Button variant="default" size="xs" onClick={() => askToRemove(template)}>
            {c('delete')}
          </Button>
        </Row>
      ))}
    </Rows>
  )
}
