import { Anchor, Badge, Button, List, Text } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useLanguage } from '@/i18n/language'
import { isAdmin, useMe } from '@/session/me'
import { useSave } from '@/session/useSave'
import { refreshMe } from '@/session/watch'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { openDialog } from '@/ui/dialogs/dialogs'
import { Form } from '@/ui/forms/Form'
import { Loaded } from '@/ui/layout/Loaded'
import { Page, Panel, Row, Rows } from '@/ui/layout/Page'
import { useText } from './text'

type Control = Schemas['Safeguard']

const rule = (field: string) => `/systemSettings?tab=security&field=${field}`

/** The controls in their groups, each with the screen that sets it. One without a screen is set on the server. */
const groups = {
  signIn: {
    passwordStrength: rule('passwordMinLength'),
    passwordHistory: rule('passwordHistory'),
    passwordExpiry: rule('passwordDays'),
    twoStepAdmins: rule('twoStepAdmins'),
    twoStepMembers: rule('twoStepMembers'),
    idleTimeout: rule('idleMinutes'),
    sessionLimits: rule('sessionHours'),
    signInNotice: rule('signInNotice'),
  },
  access: {
    dormant: rule('dormantDays'),
    adminNetworks: rule('adminNetworks'),
    registration: '/systemSettings?tab=signIn&field=registration',
    auditor: '/users',
  },
  audit: { auditRetention: '/systemSettings?tab=general&field=auditDays', syslog: '/systemSettings?tab=syslog' },
  data: {
    https: '',
    backups: '/systemSettings?tab=backups',
    encryptedBackups: '/systemSettings?tab=backups',
    secretKey: '',
  },
} satisfies Record<string, Partial<Record<Control['name'], string>>>

export default function SecurityScreen(): ReactNode {
  const t = useText()
  const administers = isAdmin(useMe())
  const query = useQuery({
    queryKey: ['security', useLanguage()],
    queryFn: () => callApi(api.GET('/security'), handledInline),
  })
  const { controls = [], presetChanges = [] } = query.data ?? {}
  const preset = administers && query.data && (
    <Button
      disabled={presetChanges.length === 0}
      onClick={() => openDialog(t('preset'), (done) => <PresetForm changes={presetChanges} done={done} />, 'lg')}
    >
      {t(presetChanges.length > 0 ? 'applyPreset' : 'presetApplied')}
    </Button>
  )
  const summary = query.data && t('summary', { met: controls.filter(({ met }) => met).length, all: controls.length })

  return (
    <Page title={t('security')} description={summary} actions={preset} narrow>
      <Loaded query={query}>
        {() =>
          (Object.keys(groups) as (keyof typeof groups)[]).map((group) => (
            <Panel key={group} title={t(`group_${group}`)}>
              <Rows>
                {Object.entries(groups[group]).flatMap(([name, to]) =>
                  controls
                    .filter((control) => control.name === name)
                    .map((control) => <ControlRow key={name} control={control} to={administers ? to : ''} />),
                )}
              </Rows>
            </Panel>
          ))
        }
      </Loaded>
    </Page>
  )
}

function ControlRow({ control: { name, met }, to }: { control: Control; to: string }): ReactNode {
  const t = useText()
  const title = t(`title_${name}`)
  const link = (
    <Anchor component={Link} to={to} inherit>
      {title}
    </Anchor>
  )
  return (
    <Row label={to ? link : title} description={t(`about_${name}`)}>
      <Badge color={met ? 'teal' : 'orange'}>{t(met ? 'met' : 'notMet')}</Badge>
    </Row>
  )
}

function PresetForm({ changes, done }: { changes: string[]; done(): void }): ReactNode {
  const t = useText()
  const apply = useSave(() => callApi(api.POST('/security/preset')), {
    after: () => Promise.all([done(), refreshMe()]),
  })
  return (
    <Form onSubmit={() => apply.mutate()}>
      <Text size="sm">{t('presetAbout')}</Text>
      <List size="sm" spacing={4}>
        {changes.map((change) => (
          <List.Item key={change}>{change}</List.Item>
        ))}
      </List>
      <Text size="sm" c="dimmed">
        {t('presetWarning')}
      </Text>
      <DialogButtons action={t('apply')} busy={apply.isPending} onCancel={done} />
    </Form>
  )
}
