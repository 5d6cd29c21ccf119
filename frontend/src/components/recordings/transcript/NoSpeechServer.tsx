import { Button, Paper } from '@mantine/core'
import { IconMicrophone } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { Notice } from '@/ui/layout/Notice'
import { useText } from './text'

/** Tells an administrator how to get transcripts. */
export function NoSpeechServer(): ReactNode {
  const t = useText()
  return (
    <Paper withBorder>
      <Notice icon={IconMicrophone} title={t('noSpeechServer')} text={t('noSpeechServerAdvice')}>
        <Button component={Link} to="/systemSettings?tab=speech">
          {t('connect')}
        </Button>
      </Notice>
    </Paper>
  )
}
