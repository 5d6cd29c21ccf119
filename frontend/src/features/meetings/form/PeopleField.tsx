import { ActionIcon, MultiSelect } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { IconSitemap } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { type KeyboardEvent, type ReactNode, useRef } from 'react'
import { useHasDepartments } from '@/components/people/DepartmentTree'
import { openDialog } from '@/ui/dialogs/dialogs'
import { PersonLabel } from '@/ui/UserAvatar'
import { useText } from '../text'
import { PeopleBrowser } from './PeopleBrowser'
import {
  addressesIn,
  findPeople,
  type PersonOption,
  pendingText,
  unique,
  withAddresses,
  withPendingText,
} from './personOptions'

interface Props {
  label: string
  /** Also offers whole enterprises and departments, and any e-mail address that is typed. */
  anyone?: boolean
  /** The user whose meeting it is, who is not offered. */
  hostId: number
  description?: string
  error?: ReactNode
  value?: PersonOption[]
  onChange(value: PersonOption[]): void
}

export function PeopleField({ anyone = false, hostId, value = [], onChange, ...input }: Props): ReactNode {
  const t = useText()
  const [typed, chosen] = [pendingText(value), withPendingText(value, '')]
  const [keywords] = useDebouncedValue(typed.trim(), 200)
  const { data } = useQuery({
    queryKey: ['people', anyone, hostId, keywords],
    queryFn: () => findPeople(keywords, anyone, hostId),
  })
  // Results of an earlier search are never offered, since Enter or a click would pick the wrong person.
  const found = (keywords === typed.trim() && data) || []
  const addresses = anyone ? addressesIn(typed, [...chosen, ...found]) : []
  const options = unique([...addresses, ...found, ...chosen])
  const blurring = useRef(false)

  const browse = async () => {
    const picked = await openDialog<PersonOption[]>(
      t('browse'),
      (done) => <PeopleBrowser picked={chosen} anyone={anyone} hostId={hostId} done={done} />,
      'xl',
    )
    if (picked) onChange(withPendingText(picked, typed))
  }
  const browseButton = useHasDepartments() && (
    <ActionIcon
      variant="subtle"
      color="gray"
      aria-label={t('browse')}
      title={t('browse')}
      onClick={(event) => {
        event.stopPropagation() // The field would open its own list.
        browse()
      }}
    >
      <IconSitemap size={18} />
    </ActionIcon>
  )
  const choose = (values: string[]) => {
    const next = values.flatMap((one) => options.filter((option) => option.value === one))
    const added = next.find((one) => !chosen.some(({ value }) => value === one.value))
    // Picking one address of a pasted list picks them all.
    if (addresses.some(({ value }) => value === added?.value)) onChange(withAddresses(value, found))
    else onChange(withPendingText(next, added ? '' : typed))
  }
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>) => {
    if (event.key !== 'Enter' || !typed.trim() || event.nativeEvent.isComposing || event.keyCode === 229) return
    event.preventDefault() // Enter must not submit the form.
    const list = document.getElementById(event.currentTarget.getAttribute('aria-controls') ?? '')
    if (list?.querySelector('[data-combobox-selected]')) return // Mantine picks the highlighted option itself.
    const first = found.find((one) => !chosen.some(({ value }) => value === one.value))
    if (addresses.length > 0) onChange(withAddresses(value, found))
    else if (first) onChange([...chosen, first])
  }
  return (
    <MultiSelect
      {...input}
      searchable
      {...(browseButton && { rightSection: browseButton, rightSectionPointerEvents: 'all' })}
      hidePickedOptions
      selectFirstOptionOnChange={typed.trim() !== ''}
      placeholder={t(anyone ? 'findAnyone' : 'findColleague')}
      nothingFoundMessage={typed.trim() && t(found === data ? 'nobodyFound' : 'searching')}
      filter={({ options }) => options}
      data={options}
      renderOption={({ option }) => <PersonLabel name={option.label} />}
      value={chosen.map((picked) => picked.value)}
      searchValue={typed}
      onSearchChange={(search) => {
        // Mantine clears the search text right after a blur. Ignore that change, to keep the text.
        if (!blurring.current) onChange(withPendingText(value, search))
        blurring.current = false
      }}
      onChange={choose}
      onKeyDown={onKeyDown}
      onBlur={() => {
        blurring.current = true
        if (addresses.length > 0) onChange(withAddresses(value, found))
      }}
    />
  )
}
