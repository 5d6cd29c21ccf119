import type { Commands } from './state'

/** What a person says at the door. */
export type Entry = Pick<Commands['join'], 'number' | 'name' | 'passcode' | 'pass' | 'realName' | 'phone' | 'proof'>

/** What a tab needs to take its seat again after a reload. */
interface Memory {
  key: string
  entry: Entry
  microphone: boolean
  camera: boolean
}

const item = (number: string) => `seat:${number}`

export function recall(number: string): Memory | undefined {
  return JSON.parse(sessionStorage.getItem(item(number)) ?? 'null') ?? undefined
}

export function memorise(number: string, memory: Memory): void {
  sessionStorage.setItem(item(number), JSON.stringify(memory))
}

export function forget(number: string): void {
  sessionStorage.removeItem(item(number))
}
