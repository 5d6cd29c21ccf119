import { api, call, inline } from '@/api/client'
import type { Schemas } from '@/api/types'

export type Preview = Schemas['Preview']
export type Claim = Schemas['Claim']

export function previewMeeting(claim: Claim): Promise<Preview> {
  return call(api.POST('/rooms/preview', { body: claim }), inline)
}
