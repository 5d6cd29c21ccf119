import { type LoaderFunction, type LoaderFunctionArgs, replace } from 'react-router'
import { token } from '@/api/token'
import { redirectTarget } from '@/features/auth/completeSignIn'
import { desktop, inWindow } from '@/platform/desktop'
import { currentUser, firstStepOf, type Me } from '@/session/me'
import { queryClient } from '@/session/queryClient'
import { siteQuery } from '@/session/site'
import { mayOpen, type Screen } from './screens'

let previous: string | undefined

/** Remembers the current screen, to which an unknown path redirects. */
export function rememberPath(path: string): void {
  previous = path
}

/**
 * Loads the site's settings before any guard runs. Otherwise an unreachable server would make a guard clear the token.
 */
export async function requireServer({ request }: { request: Request }): Promise<void> {
  if (inWindow && !desktop?.mode) throw replace('/connect')
  try {
    await queryClient.ensureQueryData(siteQuery)
  } catch (error) {
    const { pathname, search } = new URL(request.url)
    throw desktop ? replace(`/offline#${pathname}${search}`) : error
  }
}

async function requireUser(request: Request): Promise<Me> {
  const me = await currentUser()
  if (me && !firstStepOf(me)) return me
  const { pathname, search } = new URL(request.url)
  throw replace(
    `${me ? firstStepOf(me) : '/login'}?redirect=${encodeURIComponent(pathname + search).replaceAll('%2F', '/')}`,
  )
}

export function guard(screen: Pick<Screen, 'roles' | 'when' | 'prefetch'>): LoaderFunction {
  return async ({ request }) => {
    const me = await requireUser(request)
    if (!mayOpen(me, screen)) return replace('/401')
    await screen.prefetch?.(me)
    return null
  }
}

export async function home({ request }: LoaderFunctionArgs): Promise<Response> {
  await requireUser(request)
  return replace('/meeting')
}

export async function unmatched({ request }: LoaderFunctionArgs): Promise<Response> {
  await requireUser(request)
  return replace(previous ?? '/404')
}

export function signedOutOnly({ request }: LoaderFunctionArgs): Response | null {
  return token.get() ? replace(redirectTarget(new URL(request.url).searchParams.get('redirect'))) : null
}

/** Guards the screens of `firstStepOf`. Once the step is done, the user goes on to where they wanted to go. */
export async function firstStepOnly({ request }: { request: Request }): Promise<Response | null> {
  const { pathname, searchParams } = new URL(request.url)
  const me = await currentUser()
  return me && firstStepOf(me) === pathname ? null : replace(redirectTarget(searchParams.get('redirect')))
}

/** Loads the user if there is one, for screens that are also open to guests. */
export async function optionalUser(): Promise<null> {
  await currentUser()
  return null
}

/** Redirects /redirect/{path} to /{path}. Leading slashes are stripped, so that it cannot lead to another site. */
export function forward({ params, request }: LoaderFunctionArgs): Response {
  return replace(`/${params['*']?.replace(/^[\s/\\]+/, '') ?? ''}${new URL(request.url).search}`)
}
