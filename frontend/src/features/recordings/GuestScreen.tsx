import { Box, Button } from '@mantine/core'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { useText } from '@/components/recordings/text'
import { useCommon } from '@/i18n/common'
import { PublicPage } from '@/session/PublicPage'
import { Page } from '@/ui/layout/Page'
import { LocalList } from './LocalList'

/** Lists local recordings outside the shell, for a guest or for a desktop app that cannot reach its server. */
export default function GuestScreen(): ReactNode {
  const t = useText()
  const c = useCommon()
  const home = (
    <Button component={Link} to="/" variant="default">
      {c('home')}
    </Button>
  )
  return (
    <PublicPage>
      <Box w="100%" mb="auto">
        <Page title={t('localRecordings')} actions={home} narrow>
          <LocalList />
        </Page>
      </Box>
    </PublicPage>
  )
}
