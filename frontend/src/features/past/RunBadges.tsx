import { Badge } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api/types'
import { useText } from './text'

export function RunBadges({ run }: { run: Schemas['PastRun'] }): ReactNode {
  const t = useText()
  return (
    <>
      {!run.end && <Badge color="teal">{t('running')}</Badge>}
      {run.confidential && <Badge color="gray">{t('confidential')}</Badge>}
      {run.end && !run.attended && <Badge color="gray">{t('missed')}</Badge>}
    </>
  )
}
