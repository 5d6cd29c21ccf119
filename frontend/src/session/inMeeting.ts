import { useEffect } from 'react'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import { text } from './text'

let inMeeting = false
let meetingPath: string | undefined

/**
 * Marks this tab as being in a meeting while `active` is true, so that a reload or navigation does not drop the call.
 */
export function useInMeeting(active: boolean): void {
  useEffect(() => {
    inMeeting = active
    if (active) meetingPath = location.pathname
    return () => {
      inMeeting = false
    }
  }, [active])
}

export const isInMeeting = (): boolean => inMeeting

/** Whether this tab shows a meeting, or the page that follows it, where a local recording may still be saving. */
export function showsMeeting(): boolean {
  return inMeeting || location.pathname === meetingPath
}

/** Resolves with whether to navigate to `path`. If that would leave a meeting, it asks the user first. */
export async function confirmNavigation(path: string): Promise<boolean> {
  if (!inMeeting || path === location.pathname + location.search) return true
  return confirmDialog(text('leaveTitle'), text('leaveAbout'), text('leaveTitle'))
}
