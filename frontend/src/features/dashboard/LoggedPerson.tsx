import type { ReactNode } from 'react'
import { PersonLabel } from '@/ui/UserAvatar'

/** The log names a user as "name (e-mail or phone)". */
export function LoggedPerson({ text }: { text: string }): ReactNode {
  const [, name = text, account] = /^(.+) \(([^()]+)\)$/.exec(text) ?? []
  return <PersonLabel name={name} detail={account} />
}
