import { Button } from '@mantine/core'
import { IconCalendarOff } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { ApiError } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { Notice } from '@/ui/layout/Notice'
import { useText } from './text'

export const isNotFound = (error: Error | null): error is ApiError =>
  error instanceof ApiError && error.code === 'A0401'

/** Takes the place of a page that does not exist or does not concern the user, where trying again would not help. */
export function NotFound({ error }: { error: Error }): ReactNode {
  const t = useText()
  const c = useCommon()
  return (
    <Notice icon={IconCalendarOff} title={error.message} text={t('notFoundAdvice')}>
      <Button component={Link} to="/meeting" variant="default">
        {c('home')}
      </Button>
    </Notice>
  )
}
