import { Button, Group } from '@mantine/core'
import type { ReactNode } from 'react'
import { useCommon } from '@/i18n/common'

interface Props {
  /** Without it, "Save". */
  action?: string
  busy: boolean
  danger?: boolean
  onCancel(): void
}

/** The foot of a form in a dialog. */
export function DialogButtons({ action, busy, danger, onCancel }: Props): ReactNode {
  const c = useCommon()
  return (
    <Group justify="flex-end" mt="xs">
      <Button variant="default" onClick={() => onCancel()}>
        {c('cancel')}
      </Button>
      <Button type="submit" color={danger ? 'danger' : undefined} loading={busy}>
        {action ?? c('save')}
      </Button>
    </Group>
  )
}
