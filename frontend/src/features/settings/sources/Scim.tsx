import { Button, Stack } from '@mantine/core'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { shareableUrl, useSite } from '@/session/site'
import { Panel } from '@/ui/layout/Page'
import { useText } from '../text'
import { ToEnter } from './Platform'
import { useText as useSourcesText } from './text'

/** SCIM has no settings of its own. This says what to enter at the identity provider. */
export function Scim(): ReactNode {
  const t = useText()
  const s = useSourcesText()
  const site = useSite()
  return (
    <Panel title={t('tab_scim')} description={t('about_scim')}>
      <Stack align="flex-start">
        <ToEnter label={s('scimAddress')} value={shareableUrl(`${site.domain}/scim/v2`, site)} />
        <Button component={Link} to="/profile" variant="default">
          {s('scimToken')}
        </Button>
      </Stack>
    </Panel>
  )
}
