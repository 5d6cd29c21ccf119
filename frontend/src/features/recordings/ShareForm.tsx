import { Button, Divider, Group, Paper, SimpleGrid, Stack, Switch, TextInput } from '@mantine/core'
import dayjs from 'dayjs'
import { type ReactNode, useState } from 'react'
import { api, call } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { useChange } from '@/session/change'
import { shareable, useSite } from '@/session/site'
import { copy } from '@/ui/clipboard'
import { DayInput } from '@/ui/dates'
import { confirmDialog } from '@/ui/dialogs'
import { useText } from './text'

type Recording = Schemas['RecordingView']

const iso = 'YYYY-MM-DD'

/** Each change is saved at once. */
export function ShareForm({ recording }: { recording: Recording }): ReactNode {
  const t = useText()
  const c = useCommon()
  const site = useSite()
  const [{ sharing, link }, setSaved] = useState(recording)
  const savedDay = link?.expiresAt ? dayjs(link.expiresAt).format(iso) : ''
  const [passcode, setPasscode] = useState(link?.passcode ?? '')
  const [lastDay, setLastDay] = useState(link ? savedDay : dayjs().add(7, 'day').format(iso))
  const params = { path: { id: recording.id } }
  const quietly = { said: '', after: setSaved }
  const share = useChange(
    (sharing: Recording['sharing']) => call(api.PATCH('/recordings/{id}', { params, body: { sharing } })),
    quietly,
  )
  const unlink = useChange(() => call(api.DELETE('/recordings/{id}/link', { params })), quietly)
  const saveLink = useChange(
    () => {
      const expiresAt = lastDay ? dayjs(lastDay).endOf('day').toISOString() : undefined
      return call(api.PUT('/recordings/{id}/link', { params, body: { passcode, expiresAt } }))
    },
    {
      after: (saved) => {
        setSaved(saved)
        setPasscode(saved.link?.passcode ?? '')
      },
    },
  )
  const revoke = async () =>
    (await confirmDialog(t('revokeLink'), t('revokeQuestion'), t('revokeLink'))) && unlink.mutate()
  const url = link && shareable(link.url, site)
  const changed = passcode !== link?.passcode || lastDay !== savedDay
  return (
    <Stack gap="sm">
      {(['participants', 'company', 'download'] as const).map((name) => (
        <Switch
          key={name}
          label={t(`sharing_${name}`)}
          checked={sharing[name]}
          onChange={() => share.mutate({ ...sharing, [name]: !sharing[name] })}
        />
      ))}
      <Divider label={t('byLink')} labelPosition="left" />
      <SimpleGrid cols={2} spacing="sm">
        <TextInput
          label={t('passcode')}
          placeholder={t('noPasscode')}
          maxLength={32}
          autoComplete="off"
          value={passcode}
          onChange={(event) => setPasscode(event.currentTarget.value)}
        />
        <DayInput
          label={t('lastDay')}
          placeholder={t('forever')}
          minDate={dayjs().format(iso)}
          value={lastDay}
          onChange={setLastDay}
        />
      </SimpleGrid>
      {url && (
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
          <Button onClick={() => copy(url)}>{c('copyLink')}</Button>
        ) : (
          <Button loading={saveLink.isPending} onClick={() => saveLink.mutate()}>
            {url ? c('save') : t('createLink')}
          </Button>
        )}
      </Group>
    </Stack>
  )
}
