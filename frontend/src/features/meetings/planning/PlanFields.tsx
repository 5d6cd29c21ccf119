import { Select } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, callApi } from '@/api/client'
import { type Option, SearchSelect } from '@/components/people/SearchSelect'
import { useMe } from '@/session/me'
import type { Meeting } from '../queries'
import { templatesQuery, usePrincipals } from './queries'
import { useText } from './text'

/** Lets a delegate choose whose meeting it is. Anybody else does not see it. */
export function HostField({ value, onChange }: { value: number; onChange(host: Option): void }): ReactNode {
  const t = useText()
  const me = useMe()
  const hosts = [{ id: me.userId, name: me.displayName }, ...usePrincipals()]
  return (
    hosts.length > 1 && (
      <Select
        label={t('scheduleFor')}
        data={hosts.map(({ id, name }) => ({ value: String(id), label: id === me.userId ? t('myself') : name }))}
        value={String(value)}
        onChange={(chosen) => hosts.filter(({ id }) => String(id) === chosen).forEach(onChange)}
      />
    )
  )
}

/** Offers the user's templates of one kind, if they have any. */
export function TemplateField({ kind, onPick }: { kind: Meeting['kind']; onPick(template: Meeting): void }): ReactNode {
  const t = useText()
  const templates = useQuery(templatesQuery).data?.filter((template) => template.kind === kind) ?? []
  const [chosen, setChosen] = useState<string | null>(null)
  const pick = (id: string | null) => {
    setChosen(id)
    callApi(api.GET('/templates/{id}', { params: { path: { id: Number(id) } } })).then(onPick, () => setChosen(null))
  }
  return (
    templates.length > 0 && (
      <Select
        label={t('template')}
        placeholder={t('noTemplate')}
        data={templates.map(({ id, name }) => ({ value: String(id), label: name }))}
        value={chosen}
        onChange={pick}
      />
    )
  )
}

interface PlaceProps {
  value?: Option | null
  error?: ReactNode
  onChange(place: Option | null): void
}

export function PlaceField({ value = null, ...input }: PlaceProps): ReactNode {
  const t = useText()
  const search = async (keywords: string) => {
    const { list } = await callApi(api.GET('/places', { params: { query: { keywords, pageSize: 50 } } }))
    return list.map(({ id, name, capacity }) => ({ id, name: capacity ? t('withSeats', { name, capacity }) : name }))
  }
  return (
    <SearchSelect
      name="places"
      label={t('place')}
      placeholder={t('onlineOnly')}
      nothingFoundMessage={t('noSuchPlace')}
      data-path="placeId"
      search={search}
      value={value}
      {...input}
    />
  )
}
