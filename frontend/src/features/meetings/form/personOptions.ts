import { api, callApi } from '@/api/client'
import type { Schemas } from '@/api/types'
import { serverHas } from '@/session/site'
import { text } from '../text'

/**
 * An entry in a people field. Its value is "user 7", "group 2", "department 3" or "email a@b.cn". The special value "typed" holds the
 * text that has not been picked yet, so that saving the form cannot lose it.
 */
export interface PersonOption {
  value: string
  label: string
}

const pendingValue = 'typed'
/** The most typed names that are looked up on saving. The user has to pick any beyond that. */
const maxLookups = 20

export function optionFor(
  kind: 'user' | 'group' | 'department',
  { id, name }: { id: number; name: string },
): PersonOption {
  return { value: `${kind} ${id}`, label: name }
}

export const contactOption = ({ userId, displayName, email }: Schemas['Contact']): PersonOption =>
  optionFor('user', { id: userId, name: email ? `${displayName} (${email})` : displayName })

/** Returns a colleague's name, without the address that `contactOption` adds. */
export const nameOf = ({ label }: PersonOption): string => label.replace(/ \(\S+@\S+\)$/, '')

export const departmentOption = ({ id, name }: Schemas['Named']): PersonOption =>
  optionFor('department', { id, name: text('wholeGroup', { name }) })

export function valuesOfKind(picked: PersonOption[], kind: string): string[] {
  return picked.filter(({ value }) => value.startsWith(`${kind} `)).map(({ value }) => value.slice(kind.length + 1))
}

export const pendingText = (picked: PersonOption[]): string =>
  picked.find(({ value }) => value === pendingValue)?.label ?? ''

export function withPendingText(picked: PersonOption[], typed: string): PersonOption[] {
  const chosen = picked.filter(({ value }) => value !== pendingValue)
  return typed ? [...chosen, { value: pendingValue, label: typed }] : chosen
}

export const unique = (all: PersonOption[]): PersonOption[] => [...new Map(all.map((one) => [one.value, one])).values()]

const addressPattern = /[^\s,;<>\u3001]+@[\p{L}\d-]+(?:\.[\p{L}\d-]+)+/gu

/** Splits text into e-mail addresses and other names. A quoted name before an address may contain a comma. */
function partsOf(typed: string): { addresses: string[]; names: string[] } {
  const plain = typed.normalize('NFKC').replace(/"[^"]*"\s*</g, '<')
  const parts = plain.split(/[,;\u3001\n]/).map((part) => part.trim())
  return {
    addresses: plain.toLowerCase().match(addressPattern) ?? [],
    names: parts.filter((part) => part && !part.match(addressPattern)),
  }
}

const hasAddress = ({ label }: PersonOption, address: string) => label.endsWith(`(${address})`)

/** Returns an entry for each e-mail address in the text. A known colleague's address gives that colleague's entry. */
export function addressesIn(typed: string, colleagues: PersonOption[]): PersonOption[] {
  const entry = (address: string) =>
    colleagues.find((one) => hasAddress(one, address)) ?? { value: `email ${address}`, label: address }
  return unique(partsOf(typed).addresses.map(entry))
}

/** Picks the addresses that were typed, and leaves any other text in the field. */
export function withAddresses(picked: PersonOption[], found: PersonOption[]): PersonOption[] {
  const typed = pendingText(picked)
  const addresses = addressesIn(typed, [...picked, ...found])
  return addresses.length > 0
    ? withPendingText(unique([...picked, ...addresses]), partsOf(typed).names.join(', '))
    : picked
}

/** Searches for anyone but the host, who takes part anyway. A delegate therefore finds themselves. */
export async function findPeople(keywords: string, withGroups: boolean, hostId: number): Promise<PersonOption[]> {
  const params = { query: { keywords: keywords.slice(0, 200), pageSize: 8 } }
  const [people, groups, departments] = await Promise.all([
    callApi(api.GET('/contacts/page', { params })),
    withGroups && callApi(api.GET('/contacts/groups', { params })),
    withGroups && serverHas('departments') && callApi(api.GET('/departments', { params })),
  ])
  return [
    ...people.list.filter(({ userId }) => userId !== hostId).map(contactOption),
    ...(departments ? departments.list : []).map(({ id, path }) => departmentOption({ id, name: path })),
    ...(groups ? groups.list : []).map(({ id, name }) =>
      optionFor('group', { id, name: text('wholeGroup', { name }) }),
    ),
  ]
}

/**
 * Turns a field's pending text into entries, before saving. A name is accepted only if it matches exactly one colleague
 * in full. Anything else stays as pending text.
 */
export async function resolvePendingText(
  picked: PersonOption[],
  anyone: boolean,
  hostId: number,
  find = findPeople,
): Promise<PersonOption[]> {
  const { addresses, names } = partsOf(pendingText(picked))
  const [added, left]: [PersonOption[], string[]] = [[], []]
  for (const [i, part] of [...names, ...addresses].entries()) {
    const wanted = part.toLowerCase()
    const same = (i < maxLookups ? await find(part, false, hostId) : []).filter(
      (one) => hasAddress(one, wanted) || nameOf(one).toLowerCase() === wanted,
    )
    if (same.length === 1) added.push(...same)
    else if (anyone && addresses.includes(part)) added.push({ value: `email ${part}`, label: part })
    else left.push(part)
  }
  return withPendingText(unique([...picked, ...added]), left.join(', '))
}
