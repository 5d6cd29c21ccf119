import { create } from 'zustand'
import { ApiError, api, asMultipart, callApi, type ErrorHandler } from '@/api/client'
import { token } from '@/api/token'
import type { Schemas } from '@/api/types'
import type { Language } from '@/i18n/language'
import { setPreferences, usePreferences } from '@/ui/appearance/preferences'
import { toast } from '@/ui/toast'
import { queryClient } from './queryClient'
import { text } from './text'

export type Me = Schemas['Me']

export const isOwner = (me: Me): boolean => me.roles.includes('0')
export const isAdmin = (me: Me): boolean => isOwner(me) || me.roles.includes('1')

/** Returns the screen that a user must pass before any other, if there is one. */
export function firstStepOf(me: Me): '/first-password' | '/second-factor' | undefined {
  return me.mustChangePassword ? '/first-password' : me.mustEnrol ? '/second-factor' : undefined
}

/** The signed-in user, once loaded. */
export const useSession = create<{ me?: Me }>(() => ({}))

/** Returns the signed-in user. Use it only on screens behind a route guard, which has loaded the user. */
export function useMe(): Me {
  const { me } = useSession()
  if (!me) throw new Error('useMe outside a signed-in screen')
  return me
}

export async function loadMe(): Promise<Me> {
  const me: Me | undefined = await callApi(api.GET('/users/me'), () => true)
  if (!me) throw new Error(text('noUser'))
  if (!me.roles?.length) throw new Error(text('noRoles'))
  setMe(me)
  if (me.locale) setPreferences({ language: me.locale as Language })
  return me
}

export function setMe(me: Me): void {
  useSession.setState({ me })
}

export async function saveProfile(body: Schemas['ProfileForm'], handled?: ErrorHandler): Promise<void> {
  setMe(await callApi(api.POST('/profile/save', { ...asMultipart, body }), handled))
}

// Saves a change of language to the profile, so that it applies to the user's other devices and to their mail.
usePreferences.subscribe(({ language }, before) => {
  const { me } = useSession.getState()
  if (me && !firstStepOf(me) && language !== before.language && language !== me.locale)
    saveProfile({ locale: language }).catch(() => {})
})

/** Returns the signed-in user, loading them if needed. If that fails, the token is cleared. */
export async function currentUser(): Promise<Me | undefined> {
  if (token.replaced()) location.reload() // `refreshMe` skipped this reload during a meeting.
  if (!token.get()) return undefined
  try {
    return useSession.getState().me ?? (await loadMe().catch(retryOnNetworkError))
  } catch (error) {
    // A rejected token is routine and only leads to the sign-in screen. An unusable response deserves a message.
    if (error instanceof Error && !(error instanceof ApiError)) toast.error(error.message)
    token.clear()
    return undefined
  }
}

/**
 * Retries once after a network error. Leaving the page also aborts requests, and a quick reload must not sign anyone
 * out.
 */
async function retryOnNetworkError(error: unknown): Promise<Me> {
  if (!(error instanceof ApiError) || error.status !== 0) throw error
  await new Promise((resolve) => setTimeout(resolve, 1000))
  return loadMe()
}

export function signIn(accessToken: string): void {
  token.set(accessToken)
  useSession.setState({ me: undefined })
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'site' })
}

export async function signOut(): Promise<void> {
  await callApi(api.POST('/auth/logout'), () => true).catch(() => {}) // Sign out locally even if this fails.
  token.clear()
  toast.afterReload('success', text('signedOut'))
  location.reload()
}
