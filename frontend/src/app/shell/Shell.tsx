import { Button } from '@mantine/core'
import { type ReactNode, useEffect, useRef } from 'react'
import { Outlet, useLocation } from 'react-router'
import { mayOpen, menuEntryAt, menuOf, screens } from '@/app/screens'
import { useText } from '@/app/text'
import { Brand } from '@/session/Brand'
import { useSession } from '@/session/me'
import { useBrand, useSite } from '@/session/site'
import { setPreferences, usePreferences } from '@/ui/appearance/preferences'
import { Watermark } from '@/ui/Watermark'
import { AccountNotices } from './AccountNotices'
import { Header } from './Header'
import { Navigation } from './Navigation'
import { PhoneTabs } from './PhoneTabs'
import { ServerAlerts } from './ServerAlerts'
import classes from './Shell.module.css'
import { TagsView } from './TagsView'

/** The frame of every signed-in screen. */
export default function Shell(): ReactNode {
  const t = useText()
  const { me } = useSession()
  const title = useBrand().title
  const { watermark, watermarkText } = useSite()
  const { pathname } = useLocation()
  const { device, layout, sidebarStatus, sidebarLogo, fixedHeader, tagsView } = usePreferences()
  const main = useRef<HTMLElement>(null)
  useEffect(() => {
    setPreferences({ activeTop: menuEntryAt(pathname)?.path ?? '' })
    scrollTo(0, 0)
  }, [pathname])

  if (!me) return null
  const menu = menuOf(me)
  // The dashboard already lists these alerts among its warnings.
  const alerted = pathname !== '/dashboard' && menu.some(({ path }) => path === '/dashboard')
  const menuAt = device === 'mobile' ? 'bottom' : layout
  const opened = sidebarStatus === 'opened'
  const ruled = fixedHeader || tagsView || menuAt === 'top'

  return (
    <div className={classes.shell}>
      {menuAt !== 'bottom' && (
        <Button className={classes.skip} onClick={() => main.current?.focus()}>
          {t('skipMenu')}
        </Button>
      )}
      {menuAt === 'left' && (
        <aside className={classes.side} data-opened={opened || undefined}>
          {sidebarLogo && (
            <div className={classes.logo}>
              <Brand compact={!opened} />
            </div>
          )}
          <Navigation menu={menu} shape={opened ? 'sidebar' : 'rail'} />
        </aside>
      )}
      <div className={classes.column}>
        <div className={classes.top} data-fixed={fixedHeader || undefined} data-ruled={ruled || undefined}>
          <Header menu={menu} menuAt={menuAt} />
          {tagsView && <TagsView screens={screens.filter((screen) => mayOpen(me, screen))} />}
        </div>
        <main ref={main} className={classes.main} tabIndex={-1}>
          {alerted && <ServerAlerts />}
          <AccountNotices />
          <Outlet />
        </main>
      </div>
      {menuAt === 'bottom' && <PhoneTabs menu={menu} />}
      {watermark && <Watermark text={watermarkText || title} />}
    </div>
  )
}
