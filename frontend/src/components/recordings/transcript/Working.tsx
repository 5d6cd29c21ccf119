import { Progress } from '@mantine/core'
import type { Icon } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Notice } from '@/ui/layout/Notice'
import { useText } from './text'

/** Shows the progress of a model's work, from 0 to 1. */
export function Working({ icon, title, progress }: { icon: Icon; title: string; progress: number }): ReactNode {
  const t = useText()
  return (
    <Notice icon={icon} title={title} text={t('mayClose')}>
      <Progress w={200} animated value={Math.max(5, progress * 100)} aria-label={title} />
    </Notice>
  )
}
