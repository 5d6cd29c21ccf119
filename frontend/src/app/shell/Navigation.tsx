import { type Icon, IconArrowLeft, IconBuildingCog } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Link, useLocation } from 'react-router'
import { menuEntryAt, type Screen } from '@/app/screens'
import { useText } from '@/app/text'
import classes from './Navigation.module.css'

interface Props {
  menu: Screen[]
  /** A sidebar with the labels beside the icons, a narrow one with the labels below them, or a row in the header. */
  shape: 'sidebar' | 'rail' | 'row'
}

/** The one menu of a desktop. It lists the daily work or the administration, with one link that leads to the other. */
export function Navigation({ menu, shape }: Props): ReactNode {
  const t = useText()
  const current = menuEntryAt(useLocation().pathname)
  const links = (area: Screen['area']) =>
    menu
      .filter((screen) => screen.area === area)
      .map((screen) => (
        <MenuLink key={screen.path} to={screen.path} icon={screen.icon} current={screen === current}>
          {t(screen.label)}
        </MenuLink>
      ))
  const administration = menu.find(({ area }) => area === 'admin')
  return (
    <nav className={classes.menu} data-shape={shape} data-area={current?.area} aria-label={t('navigation')}>
      {current?.area === 'admin' ? (
        <>
          <MenuLink to="/meeting" icon={IconArrowLeft}>
            {t('backToWork')}
          </MenuLink>
          <hr className={classes.rule} />
          {links('admin')}
        </>
      ) : (
        <>
          {links('work')}
          <span className={classes.gap} />
          {links('personal')}
          {administration && (
            <MenuLink to={administration.path} icon={IconBuildingCog}>
              {t('administration')}
            </MenuLink>
          )}
        </>
      )}
    </nav>
  )
}

interface LinkProps {
  to: string
  icon: Icon
  current?: boolean
  children: string
}

export function MenuLink({ to, icon: Glyph, current, children }: LinkProps): ReactNode {
  return (
    <Link to={to} className={classes.link} aria-current={current ? 'page' : undefined}>
      <Glyph size={22} stroke={1.6} />
      {children}
    </Link>
  )
}
