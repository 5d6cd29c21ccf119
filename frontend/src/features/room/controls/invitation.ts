import type { Schemas } from '@/api/types'
import { type Site, shareableUrl } from '@/session/site'
import { formatMeetingNumber } from '@/ui/meeting/number'
import { dialInLines } from '../telephone/DialIn'
import { text } from '../text'

/** Returns the invitation as plain text, for pasting into a chat. */
export function invitation(room: Schemas['Room'], inviter: string, site: Site, dialIn?: Schemas['DialIn']): string {
  return [
    text('invites', { name: inviter }),
    text('topicIs', { topic: room.topic }),
    '',
    text('clickToJoin'),
    shareableUrl(room.joinUrl, site),
    '',
    text('numberIs', { number: formatMeetingNumber(room.number) }),
    ...(room.passcode ? [text('passcodeIs', { passcode: room.passcode })] : []),
    ...(dialIn ? dialInLines(dialIn, room) : []),
  ].join('\n')
}
