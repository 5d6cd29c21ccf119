import { lazy, type ReactNode, Suspense, useEffect } from 'react'
import { Outlet, useLocation } from 'react-router'
import { inWindow } from '@/platform/desktop'
import { firstStepOf, useSession } from '@/session/me'
import { useBrand } from '@/session/site'
import { Dialogs } from '@/ui/dialogs/dialogs'
import { rememberPath } from './guards'
import { RouteProgress } from './RouteProgress'
import { screens } from './screens'
import { useText } from './text'

const IncomingCalls = lazy(() => import('@/features/contacts/IncomingCalls'))
const Reminders = lazy(() => import('@/features/meetings/Reminders'))
const DesktopWindow = lazy(() => import('@/features/desktop/DesktopWindow'))

export function Root(): ReactNode {
  const t = useText()
  const product = useBrand().title
  const userId = useSession(({ me }) => (me && !firstStepOf(me) ? me.userId : undefined))
  const { pathname, search } = useLocation()
  const screen = screens.find(({ path }) => path === pathname)
  useEffect(() => {
    const label = pathname === '/register' ? 'register' : screen?.label
    document.title = label ? `${t(label)} - ${product}` : product
    if (screen) rememberPath(pathname + search)
  }, [screen, pathname, search, product, t])
  return (
    <>
      <RouteProgress />
      <Outlet />
      <Dialogs />
      <Suspense>{inWindow && <DesktopWindow />}</Suspense>
      {userId && (
        <Suspense key={userId}>
          <IncomingCalls />
          <Reminders />
        </Suspense>
      )}
    </>
  )
}
