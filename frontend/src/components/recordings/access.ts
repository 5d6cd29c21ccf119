import { useEffect, useEffectEvent, useState } from 'react'
import { ApiError, api, callApi, reasonOf } from '@/api/client'
import type { Schemas } from '@/api/types'

type Opened = Schemas['Opened']

const checkMs = 15_000

/** Checks that a cloud recording may still be watched, and resolves with a fresh URL for it. */
export type Renew = () => Promise<string>

/** Returns a `Renew` that uses the pass from opening the recording, and calls `reopen` once that pass has expired. */
export function renewerOf(first: Opened, reopen: () => Promise<Opened>): Renew {
  let opened = first
  return async () => {
    try {
      const request = api.POST('/recordings/{id}/renew', {
        params: { path: { id: opened.id } },
        body: { pass: opened.pass },
      })
      return (await callApi(request, () => true)).url
    } catch (error) {
      // Servers of the first release answer no_route.
      if (!['pass_over', 'no_route'].includes(reasonOf(error))) throw error
      opened = await reopen()
      return opened.url
    }
  }
}

/** Whether the server has denied access. If it is merely down or busy, playback continues. */
const isDenied = (error: unknown): error is ApiError =>
  error instanceof ApiError && [400, 401, 404].includes(error.status)

/**
 * Polls for access to a recording, and returns the reason once it is denied. Polling is needed because the browser may
 * have buffered the whole file and never request it again.
 */
export function useAccessDenied(renew: Renew | undefined): string | undefined {
  const [refusal, setRefusal] = useState<string>()
  const check = useEffectEvent(() => renew?.().catch((error: unknown) => isDenied(error) && setRefusal(error.detail)))
  useEffect(() => {
    if (refusal) return
    const timer = setInterval(check, checkMs)
    return () => clearInterval(timer)
  }, [refusal])
  return refusal
}
