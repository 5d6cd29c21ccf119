import { Select, type SelectProps } from '@mantine/core'
import { type ReactNode, useMemo } from 'react'
import { useLanguage } from '@/i18n/language'
import { useText } from './text'

/** Every time zone, searchable by its IANA name and by what the language calls it. */
export function ZoneSelect(props: Omit<SelectProps, 'data'>): ReactNode {
  const t = useText()
  const language = useLanguage()
  const zones = useMemo(() => {
    const label = (timeZone: string) => {
      const parts = new Intl.DateTimeFormat(language, { timeZone, timeZoneName: 'longGeneric' }).formatToParts()
      return `${timeZone} · ${parts.find(({ type }) => type === 'timeZoneName')?.value}`
    }
    const names = new Set([...Intl.supportedValuesOf('timeZone'), 'UTC'])
    return { names, data: [...names].map((value) => ({ value, label: label(value) })) }
  }, [language])
  const { value } = props
  const alias = value && !zones.names.has(value) ? [{ value, label: value }] : []
  return <Select searchable limit={60} nothingFoundMessage={t('noMatch')} data={[...alias, ...zones.data]} {...props} />
}
