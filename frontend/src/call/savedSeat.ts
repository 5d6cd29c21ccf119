import type { Commands } from './state'

/** The meeting, the name and the credentials with which a person asks to join. */
export type JoinRequest = Pick<
  Commands['join'],
  'number' | 'name' | 'passcode' | 'pass' | 'linkKey' | 'realName' | 'phone' | 'proof' | 'emailProof'
>

/** What a tab needs to take its seat again after a reload. */
interface SavedSeat {
  key: string
  entry: JoinRequest
  microphone: boolean
  camera: boolean
  /** When the page that had the seat was unloaded. */
  unloadedAt?: number
}

/**
 * A tab that returns later than this was not simply reloaded. It gets the pre-join screen, so that its microphone does
 * not go on by surprise.
 */
const reloadWindowMs = 120_000

const storageKey = (number: string) => `seat:${number}`

export function loadSavedSeat(number: string): SavedSeat | undefined {
  const saved: SavedSeat | null = JSON.parse(sessionStorage.getItem(storageKey(number)) ?? 'null')
  return saved && Date.now() - (saved.unloadedAt ?? Date.now()) < reloadWindowMs ? saved : undefined
}

export function saveSeat(number: string, saved: SavedSeat): void {
  sessionStorage.setItem(storageKey(number), JSON.stringify(saved))
}

export function markUnloaded(number: string): void {
  const saved = loadSavedSeat(number)
  if (saved) saveSeat(number, { ...saved, unloadedAt: Date.now() })
}

export function clearSavedSeat(number: string): void {
  sessionStorage.removeItem(storageKey(number))
}

/** Returns 128 random bits as text. `crypto.randomUUID` is missing over plain HTTP, where people can still watch. */
export function randomSecret(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join('')
}

/**
 * Returns a secret that identifies this browser. With it the server tells apart guests of the same name, and finds a
 * guest's seat from a reopened tab.
 */
export function browserSecret(): string {
  const secret = localStorage.getItem('browser') ?? randomSecret()
  localStorage.setItem('browser', secret)
  return secret
}
