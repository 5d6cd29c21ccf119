import { Alert } from '@mantine/core'
import type { ReactNode } from 'react'
import { ApiError } from '@/api/client'
import { useText } from './text'

/** Why a way in did not work, where it stays in sight. */
export function Failure({ error }: { error: Error | null }): ReactNode {
  const t = useText()
  if (!error) return null
  const explained = error instanceof ApiError && error.code !== '' && error.code !== 'B0001'
  return <Alert color="danger">{explained ? error.detail : t('loginBroke')}</Alert>
}
