import { token } from '@/api/token'
import type { Language } from '@/i18n/language'
import { local } from '@/platform/desktop'
import { prefer } from '@/ui/preferences'

interface Arrival {
  path: string
  token: string
  language: Language
  start: unknown
  inWindow: boolean
}

/** Trades the desktop app's one-time ticket for its cookie, and loads the screen that the ticket was for. */
export async function arrive(): Promise<void> {
  const arrival = await local<Arrival>('enter', { ticket: location.hash.slice(1) }).catch(() => undefined)
  if (arrival && !arrival.inWindow) {
    token.set(arrival.token)
    prefer({ language: arrival.language })
  }
  history.replaceState({ usr: arrival?.start }, '', arrival?.path ?? '/') // where the router keeps its state
  location.reload()
}
