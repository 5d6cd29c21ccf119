import type { ReactNode } from 'react'
import { groupNumber } from './meetingNumber'

/** A meeting number for narrow places, where a line must not break between its groups. */
export function GroupedNumber({ number }: { number: string }): ReactNode {
  return <span style={{ whiteSpace: 'nowrap' }}>{groupNumber(number)}</span>
}
