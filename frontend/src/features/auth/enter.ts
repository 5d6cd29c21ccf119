import { useState } from 'react'
import { useNavigate, useSearchParams } from 'react-router'
import type { Schemas } from '@/api/types'
import { signIn } from '@/session/me'

/** Where to go after signing in. Only a path on this site is followed. */
export function destination(redirect: string | null): string {
  return redirect && /^\/(?![\s/\\])/.test(redirect) ? redirect : '/'
}

export type Enter = (outcome: Schemas['SignedInAs']) => Promise<void>

/** `enter` takes what any way in answers. If a second factor is still needed, it sets `challenge`. */
export function useEnter(redirect?: string): { enter: Enter; challenge: string } {
  const navigate = useNavigate()
  const [query] = useSearchParams()
  const [challenge, setChallenge] = useState('')
  const enter: Enter = async ({ accessToken, challenge }) => {
    if (challenge) return setChallenge(challenge)
    signIn(accessToken)
    await navigate(destination(redirect ?? query.get('redirect')), { replace: true })
  }
  return { enter, challenge }
}
