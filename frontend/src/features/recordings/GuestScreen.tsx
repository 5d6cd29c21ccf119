import { Box } from '@mantine/core'
import type { ReactNode } from 'react'
import { PublicPage } from '@/session/PublicPage'
import { Page } from '@/ui/Page'
import { LocalList } from './LocalList'
import { useText } from './text'

/** Local recordings, for someone who has no account. */
export default function GuestScreen(): ReactNode {
  const t = useText()
  return (
    <PublicPage>
      <Box w="100%" mb="auto">
        <Page title={t('localRecordings')} narrow>
          <LocalList />
        </Page>
      </Box>
    </PublicPage>
  )
}
