import { useNow } from '@/ui/useNow'
import { useSession } from './me'
import { useFormat } from './time'

/** Who is watching and when, so that a leaked picture names its source. */
export function useViewerMark(guest: string): string {
  const { me } = useSession()
  const format = useFormat()
  const now = useNow(10_000)
  return `${me ? `${me.displayName} ${me.phone.slice(-4) || me.email}` : guest}\n${format(now)}`
}
