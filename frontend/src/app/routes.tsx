import type { ComponentType } from 'react'
import type { RouteObject } from 'react-router'
import { desktop, inWindow, meetsInBrowser } from '@/platform/desktop'
import { NotFound, RouteError, Unauthorised } from './ErrorScreens'
import { firstStepOnly, forward, guard, home, optionalUser, requireServer, signedOutOnly, unmatched } from './guards'
import { Root } from './Root'
import { screens } from './screens'

function lazy(load: () => Promise<{ default: ComponentType }>): RouteObject['lazy'] {
  return async () => ({ Component: (await load()).default })
}

const join = {
  loader: optionalUser,
  lazy: lazy(() => (meetsInBrowser ? import('@/features/room/OpenInBrowser') : import('@/features/room/JoinScreen'))),
}

/** The screens that the desktop app can show without a server. */
const offline: RouteObject[] = [
  { path: '/launch', lazy: lazy(() => import('@/features/desktop/LaunchScreen')) },
  {
    path: '/recordings/local',
    loader: desktop ? undefined : optionalUser,
    lazy: lazy(() => import('@/features/recordings/GuestScreen')),
  },
  ...(desktop ? [{ path: '/offline', lazy: lazy(() => import('@/features/desktop/OfflineScreen')) }] : []),
  ...(inWindow ? [{ path: '/connect', lazy: lazy(() => import('@/features/desktop/ConnectScreen')) }] : []),
]

const online: RouteObject[] = [
  { path: '/login', loader: signedOutOnly, lazy: lazy(() => import('@/features/auth/LoginScreen')) },
  { path: '/login/sso', lazy: lazy(() => import('@/features/auth/SsoScreen')) },
  { path: '/login/desktop', loader: optionalUser, lazy: lazy(() => import('@/features/auth/HandoverScreen')) },
  { path: '/register', lazy: lazy(() => import('@/features/auth/SignupScreen')) },
  { path: '/forgot-password', lazy: lazy(() => import('@/features/auth/SignupScreen')) },
  {
    path: '/first-password',
    loader: firstStepOnly,
    lazy: lazy(() => import('@/features/auth/FirstPasswordScreen')),
  },
  { path: '/second-factor', loader: firstStepOnly, lazy: lazy(() => import('@/features/profile/EnrolScreen')) },
  { path: '/setup', lazy: lazy(() => import('@/features/auth/SetupScreen')) },
  { path: '/j/:number', ...join },
  { path: '/s/:number', ...join },
  { path: '/my/:number', ...join },
  { path: '/watch/:token', loader: optionalUser, lazy: lazy(() => import('@/features/recordings/WatchScreen')) },
  { path: '/answer', lazy: lazy(() => import('@/features/meetings/planning/AnswerScreen')) },
  { path: '/check', loader: optionalUser, lazy: lazy(() => import('@/features/check/CheckScreen')) },
  { path: '/401', Component: Unauthorised },
  { path: '/404', Component: NotFound },
  { path: '/redirect/*', loader: forward, element: null },
  { path: '/', loader: home, element: null },
  {
    lazy: lazy(() => import('./shell/Shell')),
    children: screens.map((screen) => ({ path: screen.path, loader: guard(screen), lazy: lazy(screen.load) })),
  },
  { path: '*', loader: unmatched, element: null },
]

export const routes: RouteObject[] = [
  {
    Component: Root,
    ErrorBoundary: RouteError,
    HydrateFallback: () => null,
    children: [...offline, { middleware: [requireServer], children: online }],
  },
]
