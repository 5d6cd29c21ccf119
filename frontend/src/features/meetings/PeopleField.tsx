import { MultiSelect } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, call } from '@/api/client'
import { useMe } from '@/session/me'
import { useText } from './text'

/** Someone who is picked. The value is "user 7", "group 2" or "email a@b.cn". */
export interface Picked {
  value: string
  label: string
}

export function pick(kind: 'user' | 'group', { id, name }: { id: number; name: string }): Picked {
  return { value: `${kind} ${id}`, label: name }
}

export function pickedOf(picked: Picked[], kind: string): string[] {
  return picked.filter(({ value }) => value.startsWith(`${kind} `)).map(({ value }) => value.slice(kind.length + 1))
}

const addressPattern = /[^\s,;<>\uff0c\uff1b\u3001]+@[\p{L}\d-]+(?:\.[\p{L}\d-]+)+/gu

/** The addresses in a text that are not picked yet. */
function addressesIn(typed: string, picked: Picked[]): Picked[] {
  return [...new Set(typed.match(addressPattern))]
    .map((label) => ({ value: `email ${label}`, label }))
    .filter((one) => !picked.some(({ value }) => value === one.value))
}

/** Adds the addresses that were typed and not picked. One that a found colleague has stands for that colleague. */
export function withTyped(picked: Picked[], typed: string, found: Picked[]): Picked[] {
  const added = addressesIn(typed, picked).map(
    (address) => found.find(({ label }) => label.endsWith(`(${address.label.toLowerCase()})`)) ?? address,
  )
  return unique([...picked, ...added])
}

const unique = (all: Picked[]) => [...new Map(all.map((one) => [one.value, one])).values()]

interface Props {
  label: string
  /** Also offers whole enterprises, and any address that is typed. */
  anyone?: boolean
  description?: string
  error?: ReactNode
  value?: Picked[]
  onChange(value: Picked[]): void
}

export function PeopleField({ anyone = false, value = [], onChange, ...input }: Props): ReactNode {
  const t = useText()
  const me = useMe()
  const [typed, setTyped] = useState('')
  const [keywords] = useDebouncedValue(typed.trim(), 200)
  const { data: found = [] } = useQuery({
    queryKey: ['people', anyone, keywords],
    placeholderData: keepPreviousData,
    queryFn: async () => {
      const params = { query: { keywords, pageSize: 8 } }
      const [people, groups] = await Promise.all([
        call(api.GET('/contacts/page', { params })),
        anyone && call(api.GET('/contacts/groups', { params })),
      ])
      return [
        ...people.list
          .filter(({ userId }) => userId !== me.userId)
          .map(({ userId, displayName, email }) =>
            pick('user', { id: userId, name: email ? `${displayName} (${email})` : displayName }),
          ),
        ...(groups ? groups.list : []).map(({ id, name }) => pick('group', { id, name: t('wholeGroup', { name }) })),
      ]
    },
  })
  const addresses = anyone ? addressesIn(typed, value) : []
  const options = unique([...found, ...addresses, ...value])
  return (
    <MultiSelect
      {...input}
      searchable
      hidePickedOptions
      selectFirstOptionOnChange
      placeholder={t(anyone ? 'findAnyone' : 'findColleague')}
      filter={({ options }) => options}
      data={options}
      value={value.map((picked) => picked.value)}
      searchValue={typed}
      onSearchChange={setTyped}
      onChange={(values) => {
        const chosen = values.flatMap((one) => options.filter((option) => option.value === one))
        // Picking one address of a pasted list picks them all.
        const pasted = addresses.some((one) => values.includes(one.value)) ? addresses : []
        onChange([...chosen, ...pasted.filter((one) => !values.includes(one.value))])
      }}
      // Addresses that were typed and not picked must not vanish.
      onBlur={() => addresses.length > 0 && onChange(withTyped(value, typed, found))}
    />
  )
}
