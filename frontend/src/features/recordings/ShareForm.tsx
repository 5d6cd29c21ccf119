import { Alert, Button, Divider, Group, Paper, SimpleGrid, Stack, Switch, TextInput } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { api, callApi } from '@/api/client'
import type { Schemas } from '@/api/types'
import { DepartmentsField } from '@/components/people/DepartmentInputs'
import { useText } from '@/components/recordings/text'
import { useCommon } from '@/i18n/common'
import { shareableUrl, useSite } from '@/session/site'
import { dayBounds, useZone, wallClockIn } from '@/session/time'
import { useSave } from '@/session/useSave'
import { copy } from '@/ui/clipboard'
import { AskBeforeClosing } from '@/ui/dialogs/Dialog'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import { changedFields } from '@/ui/forms/changedFields'
import { DayInput } from '@/ui/forms/DateInputs'

type Recording = Schemas['RecordingView']

interface LinkSettings {
  passcode: string
  /** The link's last valid day in the user's time zone, or empty if it never expires. */
  lastDay: string
}

const proposedMs = 7 * 86_400_000

/**
 * Edits a recording's sharing. Switches are saved at once, and the link's settings by a button. Only changes are sent.
 */
export function ShareForm({ recording }: { recording: Recording }): ReactNode {
  const t = useText()
  const c = useCommon()
  const site = useSite()
  const zone = useZone()
  const dayOf = (instant: string | number) => wallClockIn(instant, zone).slice(0, 10)
  const [{ sharing, link, departments = [] }, setSaved] = useState(recording)
  const saved: LinkSettings = link
    ? { passcode: link.passcode, lastDay: link.expiresAt ? dayOf(link.expiresAt) : '' }
    : { passcode: '', lastDay: dayOf(Date.now() + proposedMs) }
  const [edits, setEdits] = useState<Partial<LinkSettings>>({})
  const settings = { ...saved, ...edits }
  const changes = changedFields(saved, settings)
  const changed = Object.keys(changes).length > 0

  const params = { path: { id: recording.id } }
  const share = useSave(
    (sharing: Schemas['SharingForm']) => callApi(api.PATCH('/recordings/{id}', { params, body: { sharing } })),
    { successMessage: '', after: setSaved },
  )
  const after = (result: Recording) => {
    setSaved(result)
    setEdits({})
  }
  const unlink = useSave(() => callApi(api.DELETE('/recordings/{id}/link', { params })), { successMessage: '', after })
  const endOf = (day?: string) => day && new Date(Date.parse(dayBounds(day, zone).to) - 1).toISOString()
  const saveLink = useSave(
    () => {
      const { passcode, lastDay } = link ? changes : settings
      const expiresAt = endOf(lastDay)
      return link
        ? callApi(api.PATCH('/recordings/{id}/link', { params, body: { passcode, expiresAt } }))
        : callApi(api.PUT('/recordings/{id}/link', { params, body: { passcode, expiresAt: expiresAt || undefined } }))
    },
    { after },
  )
  const revoke = async () =>
    (await confirmDialog(t('revokeLink'), t('revokeQuestion'), t('revokeLink'))) && unlink.mutate()
  const url = link && shareableUrl(link.url, site)
  return (
    <Stack gap="sm">
      {changed && <AskBeforeClosing question={t(link ? 'termsUnsaved' : 'linkUnmade')} />}
      {(['participants', 'company', 'download'] as const).map((name) => (
        <Switch
          key={name}
          label={t(recording.kind ? `readers_${name}` : `sharing_${name}`)}
          checked={sharing[name]}
          onChange={() => share.mutate({ [name]: !sharing[name] })}
        />
      ))}
      <DepartmentsField
        label={t('withDepartments')}
        value={departments}
        onChange={(picked) => share.mutate({ departments: picked.map(({ id }) => id) })}
      />
      <Divider label={t('byLink')} labelPosition="left" />
      <SimpleGrid cols={2} spacing="sm">
        <TextInput
          label={t('passcode')}
          placeholder={t('noPasscode')}
          maxLength={32}
          autoComplete="off"
          value={settings.passcode}
          onChange={(event) => setEdits({ ...edits, passcode: event.currentTarget.value })}
        />
        <DayInput
          label={t('lastDay')}
          placeholder={t('forever')}
          minDate={dayOf(Date.now())}
          value={settings.lastDay}
          onChange={(lastDay) => setEdits({ ...edits, lastDay })}
        />
      </SimpleGrid>
      {link?.expired && <Alert color="orange">{t('linkExpiredAdvice')}</Alert>}
      {url && !link.expired && (
        <Paper p="xs" bg="var(--canvas)" fz="xs" style={{ overflowWrap: 'anywhere' }}>
          {url}
        </Paper>
      )}
      <Group justify="flex-end" gap="xs">
        {url && (
          <Button variant="default" onClick={revoke}>
            {t('revokeLink')}
          </Button>
        )}
        {url && !changed ? (
          <Button disabled={link.expired} onClick={() => copy(url)}>
            {c('copyLink')}
          </Button>
        ) : (
          <Button loading={saveLink.isPending} onClick={() => saveLink.mutate()}>
            {url ? c('save') : t('createLink')}
          </Button>
        )}
      </Group>
    </Stack>
  )
}
