import { Button } from '@mantine/core'
import type { ReactNode } from 'react'
import { useNavigate, useSearchParams } from 'react-router'
import { useCommon } from '@/i18n/common'
import { loadMe, signOut, useSession } from '@/session/me'
import { PasswordChange } from '@/session/PasswordChange'
import { PublicCard } from '@/session/PublicCard'
import { redirectTarget } from './completeSignIn'
import { useText } from './text'

export default function FirstPasswordScreen(): ReactNode {
  const t = useText()
  const c = useCommon()
  const navigate = useNavigate()
  const [query] = useSearchParams()
  const expired = useSession(({ me }) => me?.passwordExpired)
  const goOn = async () => {
    await loadMe()
    await navigate(redirectTarget(query.get('redirect')), { replace: true })
  }
  return (
    <PublicCard
      title={t(expired ? 'passwordExpired' : 'firstPassword')}
      subtitle={t(expired ? 'passwordExpiredAbout' : 'firstPasswordAbout')}
    >
      <PasswordChange hasPassword after={goOn}>
        {(busy) => (
          <Button type="submit" loading={busy}>
            {c('save')}
          </Button>
        )}
      </PasswordChange>
      <Button variant="subtle" color="gray" onClick={signOut}>
        {c('signOut')}
      </Button>
    </PublicCard>
  )
}
