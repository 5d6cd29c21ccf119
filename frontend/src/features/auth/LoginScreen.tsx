import { Alert, Anchor, Button, Divider, Group } from '@mantine/core'
import { IconSquareRoundedPlus } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { Link, Navigate } from 'react-router'
import { api, callApi, handledInline } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { desktop, inWindow } from '@/platform/desktop'
import { PublicCard } from '@/session/PublicCard'
import { passkeysWork } from '@/session/passkeys'
import { useSite } from '@/session/site'
import { useJoinPrompt } from '@/ui/meeting/number'
import { CodeForm, type Recipient } from './CodeForm'
import { useCompleteSignIn } from './completeSignIn'
import { OutsideSignIn } from './OutsideSignIn'
import { PasskeyButton } from './PasskeyButton'
import { PasswordForm } from './PasswordForm'
import { SecondFactor } from './SecondFactor'
import { useText } from './text'

export default function LoginScreen(): ReactNode {
  const t = useText()
  const c = useCommon()
  const site = useSite()
  const { completeSignIn, challenge } = useCompleteSignIn()
  const [byCode, setByCode] = useState(false)
  const join = useJoinPrompt()
  const withCode = async (recipient: Recipient, code: string) =>
    completeSignIn(
      await callApi(
        api.POST('/auth/code', { body: { email: '', ...recipient, code, remember: inWindow } }),
        handledInline,
      ),
    )

  if (site.setupNeeded && desktop?.setup) return <Navigate to={`/setup#${desktop.setup}`} replace />
  if (challenge) return <SecondFactor challenge={challenge} completeSignIn={completeSignIn} />
  return (
    <PublicCard title={t('signIn')} subtitle={t('welcome')}>
      {site.setupNeeded && <Alert>{t('notSetUp')}</Alert>}
      {byCode ? (
        <CodeForm purpose="login" action={t('signIn')} onCode={withCode} />
      ) : (
        <PasswordForm completeSignIn={completeSignIn} />
      )}
      <OutsideSignIn />
      {passkeysWork(site) && <PasskeyButton completeSignIn={completeSignIn} />}
      {(site.emailCode || site.registration) && (
        <Group justify="center" gap="xl">
          {site.emailCode && (
            <Anchor component="button" size="sm" onClick={() => setByCode(!byCode)}>
              {t(byCode ? 'usePassword' : 'useCode')}
            </Anchor>
          )}
          {site.registration && (
            <Anchor component={Link} to="/register" size="sm">
              {t('register')}
            </Anchor>
          )}
        </Group>
      )}
      <Divider label={t('noAccountNeeded')} />
      <Button variant="default" leftSection={<IconSquareRoundedPlus size={18} />} onClick={join}>
        {c('joinMeeting')}
      </Button>
      {inWindow && (
        <Anchor component={Link} to="/connect" size="xs" ta="center" truncate>
          {t('serverIs', { server: desktop?.server ?? '' })}
        </Anchor>
      )}
    </PublicCard>
  )
}
