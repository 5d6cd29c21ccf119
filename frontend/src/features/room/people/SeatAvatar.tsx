import { Avatar } from '@mantine/core'
import { IconPhone } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Seat } from '@/call/state'
import { colourOf, UserAvatar } from '@/ui/UserAvatar'

/** A seat's avatar. A webinar viewer whose name is hidden gets the digits of their alias as initials. */
export function SeatAvatar({ seat, size }: { seat: Seat; size: number }): ReactNode {
  if (seat.telephone === 'caller')
    return (
      <Avatar size={size} variant="filled" color={colourOf(seat.name)} aria-hidden>
        <IconPhone size={size / 2} />
      </Avatar>
    )
  return <UserAvatar name={seat.name || [...String(seat.alias)].join(' ')} path={seat.avatar} size={size} />
}
