import { Alert, Anchor } from '@mantine/core'
import { useLocalStorage } from '@mantine/hooks'
import { IconClockExclamation, IconShieldCheck } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { useText } from '@/app/text'
import { useCommon } from '@/i18n/common'
import { useMe } from '@/session/me'
import { useFormat } from '@/session/time'

/** Tells a user of their last sign-in until they close that, and warns them before their password expires. */
export function AccountNotices(): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const { userId, lastSignIn: last, passwordExpiresAt } = useMe()
  const [closed, setClosed] = useLocalStorage({ key: 'closedSignInNotice', getInitialValueInEffect: false })
  const notice = `${userId} ${last?.at} ${last?.failedAt}`

  return (
    <>
      {last && (last.at || last.failedAt) && closed !== notice && (
        <Alert
          color={last.failedAt ? 'orange' : undefined}
          mb="md"
          icon={<IconShieldCheck size={18} />}
          withCloseButton
          closeButtonLabel={c('close')}
          onClose={() => setClosed(notice)}
        >
          {last.at && <div>{t('lastSignIn', { when: format(last.at), address: last.address })}</div>}
          {last.failedAt &&
            t('failedSince', { count: last.failures, when: format(last.failedAt), address: last.failedAddress })}
        </Alert>
      )}
      {passwordExpiresAt && (
        <Alert color="orange" mb="md" icon={<IconClockExclamation size={18} />}>
          {t('passwordExpires', { when: format(passwordExpiresAt) })}{' '}
          <Anchor component={Link} to="/profile" size="sm" underline="always">
            {t('changePassword')}
          </Anchor>
        </Alert>
      )}
    </>
  )
}
