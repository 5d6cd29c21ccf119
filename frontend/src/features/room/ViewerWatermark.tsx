import { useInterval } from '@mantine/hooks'
import { type ReactNode, useState } from 'react'
import { useSession } from '@/session/me'
import { useFormat } from '@/session/time'
import { Watermark } from '@/ui/Watermark'
import { useOwnSeat } from './context'

/** Who is watching and when, so that a leaked picture names its source. */
export function ViewerWatermark(): ReactNode {
  const { me } = useSession()
  const seat = useOwnSeat()
  const format = useFormat()
  const [now, setNow] = useState(Date.now)
  useInterval(() => setNow(Date.now()), 10_000, { autoInvoke: true })
  const who = me ? `${me.displayName} ${me.phone.slice(-4) || me.email}` : seat?.name
  return <Watermark text={`${who}\n${format(now)}`} overPictures />
}
