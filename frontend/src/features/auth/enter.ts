import { useNavigate, useSearchParams } from 'react-router'
import { signIn } from '@/session/me'

/** Where to go after signing in. Only a path on this site is followed. */
export function destination(redirect: string | null): string {
  return redirect && /^\/(?![\s/\\])/.test(redirect) ? redirect : '/'
}

/** Returns what to call with a fresh token. */
export function useEnter(): (token: { accessToken: string }) => Promise<void> {
  const navigate = useNavigate()
  const [query] = useSearchParams()
  return async ({ accessToken }) => {
    signIn(accessToken)
    await navigate(destination(query.get('redirect')), { replace: true })
  }
}
