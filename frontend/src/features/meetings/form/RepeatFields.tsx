import { Alert, Chip, Group, NumberInput, Select, SimpleGrid, Text } from '@mantine/core'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, detailOf, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useLanguage } from '@/i18n/language'
import { DayInput } from '@/ui/forms/DateInputs'
import { useText } from '../text'
import { monthlyChoices, type Repeat, type Weekday, weekdayOf, weekdays, weekOf } from './recurrence'

interface Props {
  value: Repeat
  onChange(value: Repeat): void
  /** The series as it would be saved, for the preview of its dates. */
  series: Schemas['RuleForm']
  hasCustom: boolean
}

export function RepeatFields({ value, onChange, series, hasCustom }: Props): ReactNode {
  const t = useText()
  const change = (part: Partial<Repeat>) => onChange({ ...value, ...part })
  const { freq, end } = value
  const day = series.start.slice(0, 10)
  const date = Number(day.slice(8))
  const frequencies = ['none', 'DAILY', 'WEEKLY', 'MONTHLY', ...(hasCustom ? (['custom'] as const) : [])] as const
  const editable = freq !== 'none' && freq !== 'custom'
  const monthlyBy = monthlyChoices(day).includes(value.monthlyBy) ? value.monthlyBy : 'date'
  const words = { date, week: t(`ordinal_${weekOf(day)}`), weekday: t(`weekday_${weekdayOf(day)}`) }
  return (
    <>
      <SimpleGrid cols={{ base: 2, xs: 4 }} spacing="sm">
        <Select
          label={t('repeat')}
          data={frequencies.map((value) => ({ value, label: t(`freq_${value}`) }))}
          value={freq}
          onChange={(to) => change({ freq: to as Repeat['freq'] })}
        />
        {editable && (
          <>
            <NumberInput
              label={t(`every_${freq}`)}
              min={1}
              max={99}
              allowDecimal={false}
              value={value.interval}
              onChange={(interval) => change({ interval })}
            />
            <Select
              label={t('ends')}
              data={(['never', 'until', 'count'] as const).map((value) => ({ value, label: t(`end_${value}`) }))}
              value={end}
              onChange={(to) => change({ end: to as Repeat['end'] })}
            />
            {end === 'until' && (
              <DayInput
                label={t('lastDate')}
                clearable={false}
                value={value.until}
                onChange={(until) => change({ until })}
              />
            )}
            {end === 'count' && (
              <NumberInput
                label={t('times')}
                min={1}
                max={999}
                allowDecimal={false}
                value={value.count}
                onChange={(count) => change({ count })}
              />
            )}
          </>
        )}
      </SimpleGrid>
      {freq === 'WEEKLY' && (
        <Chip.Group
          multiple
          value={value.days.length > 0 ? value.days : [weekdayOf(day)]}
          onChange={(days) => change({ days: days as Weekday[] })}
        >
          <Group gap={6}>
            {weekdays.map((weekday) => (
              <Chip key={weekday} value={weekday} size="xs" styles={{ label: { paddingInline: 10 } }}>
                {t(`weekday_${weekday}`)}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      )}
      {freq === 'MONTHLY' && (
        <Select
          label={t('onWhichDay')}
          description={monthlyBy === 'date' && date > 28 && t('shortMonths', words)}
          data={monthlyChoices(day).map((by) => ({ value: by, label: t(`monthly_${by}`, words) }))}
          value={monthlyBy}
          onChange={(by) => change({ monthlyBy: by as Repeat['monthlyBy'] })}
        />
      )}
      {freq !== 'none' && <NextDates series={series} />}
    </>
  )
}

/** Previews a series' next dates. The server computes them, so they match what will be scheduled. */
function NextDates({ series }: Pick<Props, 'series'>): ReactNode {
  const t = useText()
  const language = useLanguage()
  const { data, error } = useQuery({
    queryKey: ['dates', series, language],
    queryFn: () => callApi(api.POST('/meetings/preview', { body: series }), handledInline),
    placeholderData: keepPreviousData,
  })
  if (error) return <Alert color="danger">{detailOf(error)}</Alert>
  // Formats the date as it is in the series' own time zone.
  const formatDate = (start: string) =>
    new Date(start.slice(0, 10)).toLocaleDateString(language, {
      month: 'short',
      day: 'numeric',
      weekday: 'short',
      timeZone: 'UTC',
    })
  return (
    data && (
      <Alert p="sm" title={data.repeats}>
        <Text size="sm" style={{ wordBreak: 'keep-all' }}>
          {t('nextDates', { dates: data.starts.map(formatDate).join(' · ') })}
        </Text>
      </Alert>
    )
  )
}
