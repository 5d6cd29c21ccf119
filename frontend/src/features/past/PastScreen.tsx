import type { ReactNode } from 'react'
import { useParams, useSearchParams } from 'react-router'
import { RunList } from './RunList'
import { RunPage } from './RunPage'

/** A part of the URL that is no number becomes 0, which the server does not find. */
const numberIn = (text?: string) => (/^\d{1,15}$/.test(text ?? '') ? Number(text) : 0)

/** Shows one time that a meeting took place, or leads to those of a meeting or of one of its dates. */
export default function PastScreen(): ReactNode {
  const { meeting, run } = useParams()
  const at = Date.parse(useSearchParams()[0].get('at') ?? '')
  const id = numberIn(meeting)
  if (run) return <RunPage key={`${id} ${run}`} path={{ id, run: numberIn(run) }} />
  return <RunList key={`${id} ${at}`} id={id} at={at > 0 ? new Date(at).toISOString() : undefined} />
}
