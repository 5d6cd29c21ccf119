import { Checkbox, Group, Radio, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import type { ReactNode } from 'react'
import { api, call } from '@/api/client'
import { useCommon } from '@/i18n/common'
import type { Setting } from '@/policy/queries'
import { choiceName, lockNote } from '@/policy/words'
import { useChange } from '@/session/change'
import { DialogButtons } from '@/ui/DialogButtons'
import { confirmDialog } from '@/ui/dialogs'
import { Form } from '@/ui/Form'
import { underField } from '@/ui/forms'
import { groupNumber } from '@/ui/meetingNumber'
import { ZoneSelect } from '@/ui/ZoneSelect'
import { bodyOf, type Draft, draftOf, mayRecord, newPasscode, seriesOf, switches } from './draft'
import { PeopleField } from './PeopleField'
import type { Meeting } from './queries'
import { RepeatFields } from './RepeatFields'
import { useText } from './text'
import { WebinarFields } from './WebinarFields'
import { WhenFields, whenProblem } from './WhenFields'

interface Props {
  draft: Draft
  /** What the draft was made from, and whether saving changes it or makes a copy. */
  source?: Meeting
  editing?: boolean
  personalRoom: Meeting
  policy: Setting[]
  done(saved?: Meeting): void
}

export function MeetingForm({ draft, source, editing, personalRoom, policy, done }: Props): ReactNode {
  const t = useText()
  const c = useCommon()
  const form = useForm<Draft>({
    initialValues: draft,
    validate: { topic: isNotEmpty(c('required')), when: source?.personal ? undefined : whenProblem }, // it has no time
  })
  const { values } = form
  const webinar = values.kind === 'webinar'
  const series = seriesOf(values, source?.rrule)
  const save = useChange(
    () => {
      const body = bodyOf(values, source)
      return call(
        source && editing
          ? api.PATCH('/meetings/{id}', { params: { path: source }, body })
          : api.POST('/meetings', { body: { ...body, kind: values.kind } }),
        underField(form),
      )
    },
    { after: done },
  )
  const submit = async () => {
    const dropsExceptions =
      editing &&
      source?.exceptions &&
      JSON.stringify(series) !== JSON.stringify(seriesOf(draftOf(source), source.rrule))
    if (
      !dropsExceptions ||
      (await confirmDialog(t('editAll'), t('dropsExceptions', { count: source.exceptions }), c('save')))
    )
      save.mutate()
  }
  const chooseNumber = (usePmi: boolean) =>
    form.setValues({
      usePmi,
      ...(usePmi ? { passcode: personalRoom.passcode, options: personalRoom.options } : { passcode: newPasscode() }),
    })
  const autoRecord = policy.find(({ key }) => key === 'autoRecord')
  const passcodeRequired = policy.some(({ key, value }) => key === 'passcodeRequired' && value === 'on')

  return (
    <Form onSubmit={form.onSubmit(submit)}>
      <TextInput label={t('topic')} data-autofocus {...form.getInputProps('topic')} />
      {!source?.personal && (
        <>
          <WhenFields
            value={values.when}
            zone={values.timezone}
            onChange={(when) => form.setFieldValue('when', when)}
          />
          <ZoneSelect label={c('timeZone')} {...form.getInputProps('timezone')} />
          <RepeatFields
            value={values.repeat}
            series={series}
            hasCustom={draft.repeat.freq === 'custom'}
            onChange={(repeat) => form.setFieldValue('repeat', repeat)}
          />
          <PeopleField label={t('invitees')} anyone {...form.getInputProps('invitees', { withFocus: false })} />
          <Textarea label={t('agenda')} autosize minRows={2} maxRows={6} {...form.getInputProps('agenda')} />
        </>
      )}
      <PeopleField label={t('alternativeHosts')} {...form.getInputProps('alternativeHosts', { withFocus: false })} />
      {webinar && <WebinarFields form={form} />}
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {!source?.personal && !webinar && (
          <Radio.Group
            label={t('number')}
            value={String(values.usePmi)}
            onChange={(usePmi) => chooseNumber(usePmi === 'true')}
          >
            <Stack gap="xs" mt={6}>
              <Radio value="false" label={t('generated')} />
              <Radio
                value="true"
                label={t('personalId', { number: groupNumber(personalRoom.number) })}
                description={values.usePmi && t('sharedWithRoom')}
              />
            </Stack>
          </Radio.Group>
        )}
        <TextInput
          label={t('passcode')}
          placeholder={passcodeRequired ? '' : t('noPasscode')}
          withAsterisk={passcodeRequired}
          maxLength={10}
          autoComplete="off"
          {...form.getInputProps('passcode')}
        />
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        {policy
          .filter(({ key }) => switches.some((name) => name === key) && !(webinar && key === 'joinBeforeHost'))
          .map((setting) => (
            <Checkbox
              key={setting.key}
              label={setting.name}
              description={lockNote(setting)}
              disabled={Boolean(setting.lockedBy)}
              {...form.getInputProps(`options.${setting.key}`, { type: 'checkbox' })}
            />
          ))}
      </SimpleGrid>
      {autoRecord && (
        <Radio.Group
          label={autoRecord.name}
          description={lockNote(autoRecord)}
          {...form.getInputProps('options.autoRecord')}
        >
          <Group mt={6}>
            {autoRecord.choices.map((way) => (
              <Radio
                key={way}
                value={way}
                label={choiceName(way)}
                disabled={Boolean(autoRecord.lockedBy) || !mayRecord(policy, way)}
              />
            ))}
          </Group>
        </Radio.Group>
      )}
      <DialogButtons busy={save.isPending} onCancel={done} />
    </Form>
  )
}
