import { useEffect } from 'react'
import { confirmDialog } from '@/ui/dialogs'
import { text } from './text'

let inMeeting = false

/** The room says for how long this tab has a seat to lose. */
export function useInMeeting(seated: boolean): void {
  useEffect(() => {
    inMeeting = seated
    return () => {
      inMeeting = false
    }
  }, [seated])
}

/** Whether to go to a path. It asks first where that would leave a meeting. */
export async function mayGoTo(path: string): Promise<boolean> {
  if (!inMeeting || path === location.pathname + location.search) return true
  return confirmDialog(text('leaveTitle'), text('leaveAbout'), text('leaveTitle'))
}
