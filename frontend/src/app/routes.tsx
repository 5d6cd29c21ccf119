import type { ComponentType } from 'react'
import type { RouteObject } from 'react-router'
import { queryClient } from '@/session/queries'
import { siteQuery } from '@/session/site'
import { Broken, NotFound, Unauthorised } from './ErrorScreens'
import { firstPasswordOnly, forward, guard, home, optionalUser, signedOutOnly, unmatched } from './guards'
import { Root } from './Root'
import { screens } from './screens'

function lazy(load: () => Promise<{ default: ComponentType }>): RouteObject['lazy'] {
  return async () => ({ Component: (await load()).default })
}

const join = { loader: optionalUser, lazy: lazy(() => import('@/features/room/JoinScreen')) }

export const routes: RouteObject[] = [
  {
    Component: Root,
    ErrorBoundary: Broken,
    HydrateFallback: () => null,
    // Before any guard, so that an unreachable server does not cost anyone their token.
    middleware: [async () => void (await queryClient.ensureQueryData(siteQuery))],
    children: [
      { path: '/login', loader: signedOutOnly, lazy: lazy(() => import('@/features/auth/LoginScreen')) },
      { path: '/login/sso', lazy: lazy(() => import('@/features/auth/SsoScreen')) },
      { path: '/register', lazy: lazy(() => import('@/features/auth/SignupScreen')) },
      { path: '/forgot-password', lazy: lazy(() => import('@/features/auth/SignupScreen')) },
      {
        path: '/first-password',
        loader: firstPasswordOnly,
        lazy: lazy(() => import('@/features/auth/FirstPasswordScreen')),
      },
      { path: '/setup', lazy: lazy(() => import('@/features/auth/SetupScreen')) },
      { path: '/j/:number', ...join },
      { path: '/s/:number', ...join },
      { path: '/my/:number', ...join },
      { path: '/watch/:token', loader: optionalUser, lazy: lazy(() => import('@/features/recordings/WatchScreen')) },
      {
        path: '/recordings/local',
        loader: optionalUser,
        lazy: lazy(() => import('@/features/recordings/GuestScreen')),
      },
      { path: '/401', Component: Unauthorised },
      { path: '/404', Component: NotFound },
      { path: '/redirect/*', loader: forward, element: null },
      { path: '/', loader: home, element: null },
      {
        lazy: lazy(() => import('./shell/Shell')),
        children: screens.map((screen) => ({ path: screen.path, loader: guard(screen), lazy: lazy(screen.load) })),
      },
      { path: '*', loader: unmatched, element: null },
    ],
  },
]
