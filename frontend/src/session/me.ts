import { create } from 'zustand'
import { api, call } from '@/api/client'
import { token } from '@/api/token'
import type { Schemas } from '@/api/types'
import { toast } from '@/ui/toast'
import { queryClient } from './queries'
import { text } from './text'

export type Me = Schemas['Me']

/** The signed-in user, once loaded. */
export const useSession = create<{ me?: Me }>(() => ({}))

/** For screens behind the guard, which has loaded the user. */
export function useMe(): Me {
  const { me } = useSession()
  if (!me) throw new Error('useMe outside a signed-in screen')
  return me
}

export async function loadMe(): Promise<Me> {
  const me: Me | undefined = await call(api.GET('/users/me'), () => true)
  if (!me) throw new Error('Verification failed, please Login again.')
  if (!me.roles?.length) throw new Error('getUserInfo: roles must be a non-null array!')
  useSession.setState({ me })
  return me
}

/** The user if there is a good token. A token that does not load is cleared. */
export async function currentUser(): Promise<Me | undefined> {
  if (!token.get()) return undefined
  try {
    return useSession.getState().me ?? (await loadMe())
  } catch {
    token.clear()
    return undefined
  }
}

export function signIn(accessToken: string): void {
  token.set(accessToken)
  useSession.setState({ me: undefined })
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'site' })
}

export async function signOut(): Promise<void> {
  await call(api.POST('/auth/logout'), () => true).catch(() => {}) // this browser signs out regardless
  token.clear()
  toast.afterReload('success', text('signedOut'))
  location.reload()
}
