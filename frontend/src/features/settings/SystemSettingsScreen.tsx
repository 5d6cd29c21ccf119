import { Alert, Box, Button, Code, Flex } from '@mantine/core'
import { IconChevronLeft } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link, useSearchParams } from 'react-router'
import { api, asMultipart, callApi, handledInline, upload } from '@/api/client'
import { useSite } from '@/session/site'
import { useSave } from '@/session/useSave'
import { usePhoneLayout } from '@/ui/appearance/device'
import { ImagePicker } from '@/ui/forms/ImagePicker'
import { Loaded } from '@/ui/layout/Loaded'
import { Page, Row } from '@/ui/layout/Page'
import { Backups } from './backups/Backups'
import { fields } from './fields'
import { Outbox } from './Outbox'
import { SectionForm, type SectionName, type System, type Test } from './SectionForm'
import { SettingsMenu } from './SettingsMenu'
import { sections } from './sections'
import { type PlatformKind, PlatformSetup, PlatformSync, ToEnter } from './sources/Platform'
import { Scim } from './sources/Scim'
import { useText as useSourcesText } from './sources/text'
import { Telephone } from './telephone/Telephone'
import { useText } from './text'
import { Webhooks } from './webhooks/Webhooks'

/** How often the settings are refetched, so that the mail section shows when waiting mail has gone out. */
const outboxMs = 10_000

export default function SystemSettingsScreen(): ReactNode {
  const t = useText()
  const query = useQuery({
    queryKey: ['settings'],
    queryFn: () => callApi(api.GET('/settings'), handledInline),
    refetchInterval: outboxMs,
  })
  const phone = usePhoneLayout()
  const [search] = useSearchParams()
  // A phone shows the menu first, and then one section in its place.
  const section = sections.find((name) => name === search.get('tab')) ?? (phone ? undefined : 'general')
  const back = phone && section && (
    <Button component={Link} to="/systemSettings" variant="subtle" px="xs" leftSection={<IconChevronLeft size={16} />}>
      {t('allSettings')}
    </Button>
  )
  return (
    <Page title={t('systemSettings')} actions={back}>
      <Flex gap="xl" align="flex-start">
        {!back && <SettingsMenu current={section} />}
        {section && (
          <Box flex={1} miw={0} maw={820}>
            {section === 'webhooks' ? (
              <Webhooks />
            ) : section === 'backups' ? (
              <Backups />
            ) : section === 'telephone' ? (
              <Telephone />
            ) : section === 'scim' ? (
              <Scim />
            ) : (
              <Loaded query={query}>
                {(system) =>
                  section in system ? (
                    <OneSection key={section} section={section} system={system} />
                  ) : (
                    <Alert>{t('serverTooOld')}</Alert> // The desktop app carries its own console.
                  )
                }
              </Loaded>
            )}
          </Box>
        )}
      </Flex>
    </Page>
  )
}

function OneSection<Section extends SectionName>({ section, system }: { section: Section; system: System }): ReactNode {
  const t = useText()
  const { domain, mail, sms, speech } = useSite()
  const s = useSourcesText()
  const noDomain = <Alert color="orange">{t('noDomain')}</Alert>
  const platform = (kind: PlatformKind) => (
    <>
      {domain ? <PlatformSetup kind={kind} domain={domain} /> : noDomain}
      {system[kind]?.enabled && <PlatformSync kind={kind} />}
    </>
  )
  const above: Partial<Record<SectionName, ReactNode>> = {
    general: (
      <>
        {system.domainFlag && <Alert>{t('domainByFlag', { domain: system.domainFlag })}</Alert>}
        <Logo path={system.logo} />
      </>
    ),
    signIn: !mail && !sms && <Alert>{t('noChannel')}</Alert>,
    mail: (
      <>
        {mail && !domain && <Alert color="orange">{t('mailWithoutLinks')}</Alert>}
        <Outbox outbox={system.outbox} />
      </>
    ),
    speech: !speech && <Alert>{t('getSpeech')}</Alert>,
    languageModel: !speech && <Alert>{t('needsSpeech')}</Alert>,
    ldap: system.ldap.enabled && <Sync />,
    oidc: domain ? <Row label={t('redirectUri')} description={<Code>{domain}/login/sso</Code>} /> : noDomain,
    saml: domain ? (
      <>
        <ToEnter label={s('ourMetadata')} value={`${domain}/saml/metadata`} />
        <ToEnter label={s('consumer')} value={`${domain}/saml/acs`} />
      </>
    ) : (
      noDomain
    ),
    wecom: platform('wecom'),
    dingtalk: platform('dingtalk'),
    feishu: platform('feishu'),
  }
  const tests: Partial<Record<SectionName, Test>> = {
    mail: { to: t('testMailTo') },
    sms: { to: t('testSmsTo') },
    ldap: {},
    oidc: {},
    saml: {},
    wecom: {},
    dingtalk: {},
    feishu: {},
    syslog: {},
    speech: { answer: 'speechAnswer' },
    languageModel: { answer: 'modelAnswer' },
  }
  return (
    <SectionForm section={section} system={system} fields={fields[section]} test={tests[section]}>
      {above[section]}
    </SectionForm>
  )
}

function Logo({ path }: { path: string }): ReactNode {
  const t = useText()
  const save = useSave((file?: Blob) =>
    callApi(file ? api.POST('/settings/logo', { ...asMultipart, body: upload(file) }) : api.DELETE('/settings/logo')),
  )
  return (
    <Row label={t('logo')}>
      <img src={path || '/logo.svg'} alt="" width={32} height={32} />
      <ImagePicker label={t('changeLogo')} busy={save.isPending} onPick={save.mutate} />
      {path && (
        <Button variant="subtle" color="gray" size="xs" onClick={() => save.mutate(undefined)}>
          {t('ownLogo')}
        </Button>
      )}
    </Row>
  )
}

function Sync(): ReactNode {
  const t = useText()
  const sync = useSave(() => callApi(api.POST('/settings/ldap/sync'), handledInline), { successMessage: '' })
  return (
    <Row label={t('sync')} description={sync.error?.message ?? (sync.data ? t('synced', sync.data) : t('syncAbout'))}>
      <Button variant="default" size="xs" loading={sync.isPending} onClick={() => sync.mutate()}>
        {t('syncNow')}
      </Button>
    </Row>
  )
}
