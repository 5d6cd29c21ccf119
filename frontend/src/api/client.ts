import createClient from 'openapi-fetch'
import { common } from '@/i18n/common'
import { alertDialog } from '@/ui/dialogs'
import { toast } from '@/ui/toast'
import { token } from './token'
import { ApiError, send } from './transport'
import type { Routes } from './types'

export { ApiError }

/** The one API client. Pass what it returns to `call`. */
export const api = createClient<Routes>({ baseUrl: `${location.origin}/rest/v1`, fetch: send })

/** Spread into a request to send its body as a form. */
export const asForm = { headers: { 'Content-Type': 'application/x-www-form-urlencoded' } }

/** Shows an error in a screen's own way, and returns whether it did. */
export type Handler = (error: ApiError) => boolean

/** For a screen that shows every error itself, but leaves a lost session to `call`. */
export const inline: Handler = (error) => !endsSession(error)

/** Unwraps the envelope. A failure is shown to the person, and rejects. */
export async function call<Data>(
  request: Promise<{ data?: { data: Data; result?: Data } }>,
  handled?: Handler,
): Promise<Data> {
  const envelope = await reported(request, handled)
  return (envelope?.data ?? envelope?.result) as Data
}

async function reported<Body>(request: Promise<{ data?: Body }>, handled?: Handler): Promise<Body | undefined> {
  try {
    return (await request).data
  } catch (error) {
    if (error instanceof ApiError && !handled?.(error)) report(error)
    throw error
  }
}

function endsSession({ code, status }: ApiError): boolean {
  return code === 'A0200' || code === 'A0230' || status === 403
}

let askingToSignIn = false

function report(error: ApiError): void {
  if (!endsSession(error)) {
    toast.error(error.detail)
  } else if (error.code !== 'A0230' || error.status === 403) {
    if (error.code !== 'A0200') toast.afterReload('error', common('pageExpired'))
    resetToken()
  } else if (!askingToSignIn) {
    askingToSignIn = true // many calls fail together
    alertDialog(common('prompt'), common('pageExpired')).then(() => {
      token.clear()
      location.reload()
    })
  }
}

export function resetToken(): void {
  token.clear()
  location.assign('/login')
}
