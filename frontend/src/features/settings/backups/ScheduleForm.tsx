import { Button, NumberInput, Select, SimpleGrid, Switch } from '@mantine/core'
import { useForm } from '@mantine/form'
import type { ReactNode } from 'react'
import { api, callApi } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { useLanguage } from '@/i18n/language'
import { formatIn } from '@/session/time'
import { useSave } from '@/session/useSave'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { useEdits } from '@/ui/forms/useEdits'
import { TimeField } from '@/ui/time/TimeField'
import { ZoneSelect } from '@/ui/time/ZoneSelect'
import { useText } from './text'

type Schedule = Schemas['BackupSchedule']

const frequencies: Schedule['frequency'][] = ['sixHours', 'twelveHours', 'daily', 'weekly']
const maxKeep = 365
const mondayFirst = [1, 2, 3, 4, 5, 6, 0]
/** A date that falls on a day of the week, where 0 is Sunday. */
const dateOn = (weekday: number) => Date.UTC(2023, 0, 1 + weekday)

export function ScheduleForm({ schedule, next }: { schedule: Schedule; next?: string }): ReactNode {
  const t = useText()
  const c = useCommon()
  const language = useLanguage()
  const [format, inUtc] = [formatIn(language, schedule.timezone), formatIn(language, 'UTC')]
  const form = useForm<Schedule>({
    initialValues: schedule,
    validate: {
      time: (time) => (time ? null : t('badTime')),
      timezone: (zone) => (zone ? null : c('required')),
      keep: (keep) => (keep >= 1 && keep <= maxKeep ? null : t('badKeep', { max: maxKeep })),
    },
  })
  const { edits, saved } = useEdits(form, schedule)
  const save = useSave(() => callApi(api.PATCH('/backups/schedule', { body: edits() }), showFieldError(form)), {
    after: saved,
  })
  const { frequency, weekday } = form.values
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())}>
      <Switch
        label={t('scheduled')}
        description={next && t('next', { when: format(next) })}
        {...form.getInputProps('enabled', { type: 'checkbox' })}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <Select
          label={t('frequency')}
          data={frequencies.map((value) => ({ value, label: t(`every_${value}`) }))}
          {...form.getInputProps('frequency')}
        />
        {frequency === 'weekly' && (
          <Select
            label={t('weekday')}
            data={mondayFirst.map((day) => ({ value: String(day), label: inUtc(dateOn(day), 'weekday') }))}
            value={String(weekday)}
            onChange={(day) => form.setFieldValue('weekday', Number(day ?? weekday))}
          />
        )}
        <TimeField label={t('time')} {...form.getInputProps('time')} />
        <ZoneSelect label={c('timeZone')} {...form.getInputProps('timezone')} />
        <NumberInput
          label={t('keep')}
          description={t('keepAbout')}
          inputWrapperOrder={['label', 'input', 'description', 'error']}
          allowNegative={false}
          allowDecimal={false}
          {...form.getInputProps('keep')}
        />
      </SimpleGrid>
      <Switch
        label={t('recordings')}
        description={t('recordingsAbout')}
        {...form.getInputProps('recordings', { type: 'checkbox' })}
      />
      <Button type="submit" ml="auto" loading={save.isPending}>
        {c('save')}
      </Button>
    </Form>
  )
}
