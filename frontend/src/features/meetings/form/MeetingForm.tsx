import { Radio, SimpleGrid, Stack, Text, Textarea, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, callApi } from '@/api/client'
import type { Option } from '@/components/people/SearchSelect'
import { useCommon } from '@/i18n/common'
import { useMe } from '@/session/me'
import { serverHas, useSite } from '@/session/site'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import { changedFields } from '@/ui/forms/changedFields'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { formatMeetingNumber } from '@/ui/meeting/number'
import { ZoneSelect } from '@/ui/time/ZoneSelect'
import { Availability } from '../planning/Availability'
import { HostField, PlaceField, TemplateField } from '../planning/PlanFields'
import { type HostRules, readHostRules } from '../planning/queries'
import type { Meeting } from '../queries'
import { useText } from '../text'
import { AdmissionFields } from './AdmissionFields'
import { changesOf, creationOf } from './changes'
import { type Draft, defaultOptions, newPasscode, seriesOf, withinPolicy, withTemplate } from './draft'
import { OptionFields } from './OptionFields'
import { PeopleField } from './PeopleField'
import { PollsField } from './PollsField'
import { pendingText, resolvePendingText, valuesOfKind } from './personOptions'
import { RepeatFields } from './RepeatFields'
import { followDay } from './recurrence'
import { WebinarFields } from './WebinarFields'
import { type When, WhenFields, whenProblem } from './WhenFields'

interface Props {
  draft: Draft
  /** The meeting that the draft was made from. With `editing`, saving updates it, and otherwise saving makes a copy. */
  source?: Meeting
  editing?: boolean
  /** With `editing`, the ID of the date from which the series changes. */
  from?: string
  rules: HostRules
  done(saved?: Meeting): void
}

export function MeetingForm({ draft, source, editing, from, rules, done }: Props): ReactNode {
  const t = useText()
  const c = useCommon()
  const me = useMe()
  const [{ policy, personalRoom }, setRules] = useState(rules)
  const plans = serverHas('teamPlanning') && !source?.personal
  const passcodeRequired = policy.some(({ key, value }) => key === 'passcodeRequired' && value === 'on')
  const form = useForm<Draft>({
    initialValues: draft,
    validate: {
      topic: isNotEmpty(c('required')),
      when: source?.personal ? undefined : whenProblem, // A personal room has no time.
      passcode: passcodeRequired ? isNotEmpty(c('required')) : undefined,
    },
  })
  const { values } = form
  const host = values.host ?? { id: me.userId, name: me.displayName }
  const webinar = values.kind === 'webinar'
  const original = editing ? source : undefined
  const series = { ...seriesOf(values, source?.rrule), meetingId: original?.id, from }
  const request = (resolved: Draft) => {
    if (!original)
      return api.POST('/meetings', { body: creationOf(withinPolicy(resolved, policy), source, personalRoom) })
    const [{ id }, body] = [original, changesOf(resolved, original, personalRoom)]
    return from
      ? api.PATCH('/meetings/{id}/occurrences/{occurrenceId}/following', {
          params: { path: { id, occurrenceId: from } },
          body,
        })
      : api.PATCH('/meetings/{id}', { params: { path: { id } }, body })
  }
  const save = useSave((resolved: Draft) => callApi(request(resolved), showFieldError(form)), { after: done })

  /**
   * Resolves the names that were typed but not picked in each people field, and returns whether all of them matched
   * someone.
   */
  const resolvePeople = async () => {
    const lists = [
      ['invitees', values.invitees],
      ['optional', values.optional],
      ['alternativeHosts', values.alternativeHosts],
      ['webinar.panelists', values.webinar.panelists],
    ] as const
    for (const [path, picked] of lists) {
      const resolved = await resolvePendingText(picked, path === 'invitees', host.id)
      form.setFieldValue(path, resolved)
      if (!pendingText(resolved)) continue
      form.setFieldError(path, t('notPicked', { typed: pendingText(resolved) }))
      form.getInputNode(path)?.scrollIntoView({ block: 'center' })
      return false
    }
    return true
  }
  const mayDropExceptions = async () => {
    if (!original || original.personal || !original.rrule) return true
    const { dropped: count } = await callApi(api.POST('/meetings/preview', { body: series }), showFieldError(form))
    return count === 0 || confirmDialog(t('editAll'), t('dropsExceptions', { count }), c('save'))
  }
  const submit = useMutation({
    mutationFn: async () => {
      if ((await resolvePeople()) && (await mayDropExceptions())) await save.mutateAsync(form.getValues())
    },
  })
  const moveStart = (when: When) =>
    form.setValues({ when, repeat: followDay(values.repeat, values.when.day, when.day) })
  const chooseNumber = (usePmi: boolean) =>
    form.setValues({
      usePmi,
      ...(usePmi ? { passcode: personalRoom.passcode, options: personalRoom.options } : { passcode: newPasscode() }),
    })
  const chooseHost = async (chosen: Option) => {
    const theirs = await readHostRules(chosen.id).catch(() => undefined) // The error has been shown.
    if (!theirs) return
    setRules(theirs)
    const { options, topic } = form.getValues()
    const renamed = topic === t('defaultTopic', { name: host.name }) ? t('defaultTopic', { name: chosen.name }) : topic
    // An option that the user has changed stays, unless the new host's policy has locked it.
    const own = Object.entries(changedFields(defaultOptions(policy), options))
    const kept = own.filter(([name]) => !theirs.policy.some(({ key, lockedBy }) => key === name && lockedBy))
    form.setValues({
      host: chosen,
      topic: renamed,
      options: { ...defaultOptions(theirs.policy), ...Object.fromEntries(kept) },
      ...(values.usePmi && { usePmi: false, passcode: newPasscode() }),
    })
  }
  const withOthers =
    values.place || [values.invitees, values.optional].some((list) => valuesOfKind(list, 'user').length > 0)
  const { places } = useSite()

  return (
    <Form onSubmit={form.onSubmit(() => (submit.isPending ? undefined : submit.mutate()))}>
      {from && (
        <Text size="sm" c="dimmed">
          {t('followingAbout')}
        </Text>
      )}
      {plans && !editing && (
        <>
          <HostField value={host.id} onChange={chooseHost} />
          {!source && (
            <TemplateField
              kind={values.kind}
              onPick={(template) => form.setValues(withTemplate(form.getValues(), template))}
            />
          )}
        </>
      )}
      <TextInput label={t('topic')} data-autofocus {...form.getInputProps('topic')} />
      {!source?.personal && (
        <>
          <WhenFields value={values.when} zone={values.timezone} onChange={moveStart} />
          <ZoneSelect label={c('timeZone')} {...form.getInputProps('timezone')} />
          <RepeatFields
            value={values.repeat}
            series={series}
            hasCustom={draft.repeat.freq === 'custom'}
            onChange={(repeat) => form.setFieldValue('repeat', repeat)}
          />
          <PeopleField
            hostId={host.id}
            label={t('invitees')}
            anyone
            {...form.getInputProps('invitees', { withFocus: false })}
          />
          {plans && (values.invitees.length > 0 || values.optional.length > 0) && (
            <PeopleField
              hostId={host.id}
              label={t('optionalInvitees')}
              {...form.getInputProps('optional', { withFocus: false })}
            />
          )}
          {plans && (places || values.place) && (
            <PlaceField
              value={values.place}
              error={form.errors.placeId}
              onChange={(place) => {
                form.setValues({ place })
                form.clearFieldError('placeId')
              }}
            />
          )}
          {plans && withOthers && !whenProblem(values.when) && (
            <Availability draft={values} host={host} except={original?.id} onPick={moveStart} />
          )}
          <Textarea label={t('agenda')} autosize minRows={2} maxRows={6} {...form.getInputProps('agenda')} />
        </>
      )}
      <PeopleField
        hostId={host.id}
        label={t('alternativeHosts')}
        {...form.getInputProps('alternativeHosts', { withFocus: false })}
      />
      {webinar && <WebinarFields form={form} hostId={host.id} />}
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
                label={t('personalId', { number: formatMeetingNumber(personalRoom.number) })}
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
      {serverHas('security') && <AdmissionFields form={form} policy={policy} />}
      <OptionFields form={form} policy={policy} />
      {serverHas('preparedPolls') && (
        <PollsField value={values.polls} onChange={(polls) => form.setFieldValue('polls', polls)} />
      )}
      <DialogButtons busy={submit.isPending} onCancel={done} />
    </Form>
  )
}
