import { Loader, SimpleGrid, UnstyledButton } from '@mantine/core'
import { type Icon, IconBolt, IconSquareRoundedPlus, IconVideo } from '@tabler/icons-react'
import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useNavigate } from 'react-router'
import { api, call } from '@/api/client'
import type { Start } from '@/call/start'
import { useCommon } from '@/i18n/common'
import { useMe } from '@/session/me'
import { askForMeeting } from '@/ui/meetingNumber'
import classes from './Actions.module.css'
import { useText } from './text'

export function Actions(): ReactNode {
  const t = useText()
  const c = useCommon()
  const me = useMe()
  const navigate = useNavigate()
  const start = useMutation({
    mutationFn: async (how: Start) => {
      const body = {
        topic: t('quickTopic', { name: me.displayName }),
        timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      }
      const { number } = await call(api.POST('/meetings', { body }))
      await navigate(`/j/${number}`, { state: how })
    },
  })
  const join = async () => {
    const path = await askForMeeting()
    if (path) navigate(path)
  }
  const starting = (camera: boolean) => start.isPending && start.variables.camera === camera
  return (
    <SimpleGrid cols={3} spacing="md">
      <Action
        icon={IconBolt}
        label={t('start')}
        primary
        busy={starting(false)}
        onClick={() => start.mutate({ camera: false })}
      />
      <Action
        icon={IconVideo}
        label={t('startWithVideo')}
        busy={starting(true)}
        onClick={() => start.mutate({ camera: true })}
      />
      <Action icon={IconSquareRoundedPlus} label={c('joinMeeting')} onClick={join} />
    </SimpleGrid>
  )
}

interface ActionProps {
  icon: Icon
  label: string
  primary?: boolean
  busy?: boolean
  onClick(): void
}

function Action({ icon: Glyph, label, primary, busy, onClick }: ActionProps): ReactNode {
  return (
    <UnstyledButton className={classes.action} data-primary={primary || undefined} disabled={busy} onClick={onClick}>
      <span className={classes.glyph}>
        {busy ? <Loader size="sm" color="currentColor" /> : <Glyph size={32} stroke={1.6} />}
      </span>
      {label}
    </UnstyledButton>
  )
}
