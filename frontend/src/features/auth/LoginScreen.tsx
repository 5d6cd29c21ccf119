import { Alert, Button, Divider } from '@mantine/core'
import { IconSquareRoundedPlus } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useNavigate } from 'react-router'
import { useCommon } from '@/i18n/common'
import { useSite } from '@/session/site'
import { askForMeeting } from '@/ui/meetingNumber'
import { Card } from './Card'
import { PasswordForm } from './PasswordForm'
import { useText } from './text'

export default function LoginScreen(): ReactNode {
  const t = useText()
  const c = useCommon()
  const site = useSite()
  const navigate = useNavigate()
  const join = async () => {
    const path = await askForMeeting()
    if (path) navigate(path)
  }
  return (
    <Card title={t('signIn')} subtitle={t('tagline')}>
      {site.setupNeeded && <Alert>{t('notSetUp')}</Alert>}
      <PasswordForm />
      <Divider label={t('noAccountNeeded')} />
      <Button variant="default" leftSection={<IconSquareRoundedPlus size={18} />} onClick={join}>
        {c('joinMeeting')}
      </Button>
    </Card>
  )
}
