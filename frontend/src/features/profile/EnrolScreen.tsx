import { Button } from '@mantine/core'
import { IconDeviceMobile, IconFingerprint } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useCommon } from '@/i18n/common'
import { loadMe, signOut, useMe } from '@/session/me'
import { PublicCard } from '@/session/PublicCard'
import { passkeysWork } from '@/session/passkeys'
import { useSite } from '@/session/site'
import { askForPasskey } from './Passkeys'
import { turnOn } from './secondFactor'
import { useText } from './text'

/** Asks for the second factor that the user's role requires. Once they have one, the route's guard sends them on. */
export default function EnrolScreen(): ReactNode {
  const t = useText()
  const c = useCommon()
  const { hasPassword = true } = useMe()
  return (
    <PublicCard title={t('enrol')} subtitle={t('enrolAbout')}>
      <Button leftSection={<IconDeviceMobile size={18} />} onClick={() => turnOn(hasPassword).then(loadMe)}>
        {t('useAuthenticator')}
      </Button>
      {passkeysWork(useSite()) && (
        <Button
          variant="default"
          leftSection={<IconFingerprint size={18} />}
          onClick={() => askForPasskey(hasPassword).then(loadMe)}
        >
          {t('addPasskey')}
        </Button>
      )}
      <Button variant="subtle" color="gray" onClick={signOut}>
        {c('signOut')}
      </Button>
    </PublicCard>
  )
}
