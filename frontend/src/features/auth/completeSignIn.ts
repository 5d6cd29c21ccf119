import { useState } from 'react'
import { useNavigate, useSearchParams } from 'react-router'
import type { Schemas } from '@/api/types'
import { signIn } from '@/session/me'

/** Where to go after signing in. Only a path on this site is followed. */
export function redirectTarget(redirect: string | null): string {
  return redirect && /^\/(?![\s/\\])/.test(redirect) ? redirect : '/'
}

/** A sign-in that waits for its second step, and what can answer it. */
export interface Challenge {
  key: string
  factors: string[]
}

export type CompleteSignIn = (outcome: Schemas['SignedInAs']) => Promise<void>

/**
 * `completeSignIn` takes the response of any sign-in method, stores the token and redirects. If a second factor is
 * still needed, it sets `challenge` instead.
 */
export function useCompleteSignIn(redirect?: string): { completeSignIn: CompleteSignIn; challenge?: Challenge } {
  const navigate = useNavigate()
  const [query] = useSearchParams()
  const [challenge, setChallenge] = useState<Challenge>()
  const completeSignIn: CompleteSignIn = async ({ accessToken, challenge, factors }) => {
    if (challenge) return setChallenge({ key: challenge, factors: factors ?? ['totp'] })
    signIn(accessToken)
    await navigate(redirectTarget(redirect ?? query.get('redirect')), { replace: true })
  }
  return { completeSignIn, challenge }
}
