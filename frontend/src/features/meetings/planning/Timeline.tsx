import { type CSSProperties, Fragment, type MouseEvent, type ReactNode } from 'react'
import { useLanguage } from '@/i18n/language'
import { formatIn, formatSpan } from '@/session/time'
import { clockAt, hoursAround, minutesOn, overlap, type Span } from './spans'
import classes from './Timeline.module.css'
import { useText } from './text'

export interface Track {
  key: string
  name: ReactNode
  day: string
  busy: (Span & { title?: string })[]
  /** Without it, the whole day counts as working time. */
  working?: Span[]
  /** Called with the half hour that was clicked, such as 09:30. */
  onPick(time: string): void
}

interface Props {
  tracks: Track[]
  zone: string
  /** The time that is being planned. Whatever it overlaps is marked. */
  wanted?: Span
  roomy?: boolean
}

/** Shows when people or places are taken, with one day on each line. */
export function Timeline({ tracks, zone, wanted, roomy }: Props): ReactNode {
  const t = useText()
  const format = formatIn(useLanguage(), zone)
  const [first, last] = hoursAround(
    tracks.flatMap(({ day, busy }) => [...busy, ...(wanted ? [wanted] : [])].map((span) => minutesOn(day, zone, span))),
  )
  const length = (last - first) * 60
  const place = (day: string, span: Span): CSSProperties => {
    const [from, to] = minutesOn(day, zone, span)
    return { left: `${((from - first * 60) / length) * 100}%`, width: `${((to - from) / length) * 100}%` }
  }
  const timeAt = ({ currentTarget, clientX }: MouseEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect()
    return clockAt(first * 60 + Math.floor((Math.min(Math.max((clientX - left) / width, 0), 0.999) * length) / 30) * 30)
  }
  const spell = (span: Track['busy'][number]) => `${formatSpan(format, span, false)} ${span.title ?? t('busy')}`
  const style = { '--hours': last - first, ...(roomy && { '--track': '36px', '--names': '13rem' }) } as CSSProperties

  return (
    <div className={classes.timeline} style={style} data-roomy={roomy || undefined}>
      <div className={classes.hours} aria-hidden>
        {Array.from({ length: last - first }, (_, i) => first + i).map((hour) => (
          <span key={hour}>{hour}</span>
        ))}
      </div>
      {tracks.map(({ key, name, day, busy, working, onPick }) => (
        <Fragment key={key}>
          <div className={classes.name}>{name}</div>
          {/* biome-ignore lint/a11y/useKeyWithClickEvents: a click is only a shortcut to the time field of the form */}
          <div
            className={classes.track}
            role="img"
            aria-label={busy.map(spell).join(', ') || t('free')}
            onClick={(click) => onPick(timeAt(click))}
          >
            {working?.map((span) => <div key={span.start} className={classes.working} style={place(day, span)} />) ?? (
              <div className={classes.working} style={{ width: '100%' }} />
            )}
            <div className={classes.lines} />
            {busy.map((span) => (
              <div
                key={span.start}
                className={classes.busy}
                style={place(day, span)}
                title={spell(span)}
                data-clash={(wanted && overlap(span, wanted)) || undefined}
              >
                {roomy && span.title}
              </div>
            ))}
            {wanted && <div className={classes.wanted} style={place(day, wanted)} />}
          </div>
        </Fragment>
      ))}
    </div>
  )
}
