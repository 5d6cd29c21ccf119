import { api, call, inline } from '@/api/client'
import type { Schemas } from '@/api/types'

export type Preview = Schemas['Preview']

export function previewMeeting(number: string, passcode: string): Promise<Preview> {
  return call(api.POST('/rooms/preview', { body: { number, passcode } }), inline)
}
