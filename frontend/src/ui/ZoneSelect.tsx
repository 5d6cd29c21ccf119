import { Select, type SelectProps } from '@mantine/core'
import { type ReactNode, useMemo } from 'react'
import { useLanguage } from '@/i18n/language'
import { useText } from './text'

/** Browsers do not translate the cities in zone names, so the best known are named here. */
const cities = [
  'Shanghai',
  'Hong_Kong',
  'Taipei',
  'Tokyo',
  'Seoul',
  'Dubai',
  'Berlin',
  'Paris',
  'London',
  'New_York',
  'Chicago',
  'Los_Angeles',
  'Sydney',
] as const

const plain = (words: string) => words.trim().toLowerCase().replaceAll('_', ' ')

/** Every time zone, searchable by its IANA name, its offset, its city and what the language calls it. */
export function ZoneSelect(props: Omit<SelectProps, 'data'>): ReactNode {
  const t = useText()
  const language = useLanguage()
  const zones = useMemo(() => {
    const called = (timeZone: string, timeZoneName: 'longGeneric' | 'shortOffset') => {
      const parts = new Intl.DateTimeFormat(language, { timeZone, timeZoneName }).formatToParts()
      return parts.find(({ type }) => type === 'timeZoneName')?.value
    }
    const label = (zone: string) =>
      zone === 'UTC' ? zone : `${zone} · ${called(zone, 'longGeneric')} · ${called(zone, 'shortOffset')}`
    const names = new Set([...Intl.supportedValuesOf('timeZone'), 'UTC'])
    return { names, data: [...names].map((value) => ({ value, label: label(value) })) }
  }, [language])
  const { value } = props
  const alias = value && !zones.names.has(value) ? [{ value, label: value }] : []
  const data = [...alias, ...zones.data]
  const matches = (search: string) =>
    data.filter(({ value, label }) => {
      const city = cities.find((name) => value.endsWith(`/${name}`))
      return plain(`${label} ${city ? t(`city_${city}`) : ''}`).includes(plain(search))
    })
  return (
    <Select
      searchable
      filter={({ search }) => matches(search).slice(0, 60)}
      nothingFoundMessage={t('noMatch')}
      data={data}
      {...props}
    />
  )
}
