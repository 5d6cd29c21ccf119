import { Alert, Button, Code, Group, Loader, Stack, Text, TextInput } from '@mantine/core'
import { IconAlertTriangle, IconShieldCheck } from '@tabler/icons-react'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useEffect, useState } from 'react'
import { api, callApi, detailOf, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { useFormat } from '@/session/time'
import { copy } from '@/ui/clipboard'
import { openDialog } from '@/ui/dialogs/dialogs'
import { useText } from './text'

/** Opens a dialog that verifies the audit log's hash chain. */
export function VerifyButton(): ReactNode {
  const t = useText()
  const open = () => openDialog(t('verifyTitle'), () => <Verification />, 'lg')
  return (
    <Button variant="default" leftSection={<IconShieldCheck size={16} />} onClick={open}>
      {t('verify')}
    </Button>
  )
}

function Verification(): ReactNode {
  const t = useText()
  const [earlier, setEarlier] = useState('')
  // It reads the whole log, so it is not a query, which would run again whenever the window gets the focus.
  const { mutate, data, error, isPending, variables } = useMutation({
    mutationFn: (checkpoint: string) =>
      callApi(api.GET('/audit/verify', { params: { query: { checkpoint } } }), handledInline),
  })
  useEffect(() => mutate(''), [mutate])
  const compare = () => isPending || mutate(earlier.trim())
  return (
    <Stack>
      {isPending && (
        <Group gap="sm" role="status">
          <Loader size="sm" />
          <Text size="sm">{t('verifying')}</Text>
        </Group>
      )}
      {error && <Alert color="danger">{detailOf(error)}</Alert>}
      {data && <Verdict verdict={data} compared={Boolean(variables)} />}
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <TextInput
          flex={1}
          label={t('earlier')}
          placeholder={t('earlierExample')}
          maxLength={100}
          spellCheck={false}
          value={earlier}
          onChange={(event) => setEarlier(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && compare()}
        />
        <Button variant="default" disabled={isPending} onClick={compare}>
          {t('compare')}
        </Button>
      </Group>
    </Stack>
  )
}

function Verdict({ verdict, compared }: { verdict: Schemas['AuditVerdict']; compared: boolean }): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const { intact, entries, oldest, since, checkpoint, checkpointFound, problem } = verdict
  if (!intact)
    return (
      <Alert color="danger" icon={<IconAlertTriangle />} title={t('broken')}>
        <div>{problem}</div>
        {t('brokenAdvice')}
      </Alert>
    )
  return (
    <>
      <Alert color="teal" icon={<IconShieldCheck />} title={t('intact')}>
        {since && t('checked', { entries: entries.toLocaleString(), oldest, since: format(since, 'fullDay') })}
      </Alert>
      {compared && (
        <Alert color={checkpointFound ? 'teal' : 'orange'}>{t(checkpointFound ? 'matches' : 'tooOld')}</Alert>
      )}
      <Stack gap={6}>
        <Text size="sm" fw={500}>
          {t('checkpoint')}
        </Text>
        <Group gap="xs" wrap="nowrap">
          <Code flex={1} p="xs" style={{ overflowWrap: 'anywhere', userSelect: 'all' }}>
            {checkpoint}
          </Code>
          <Button variant="default" onClick={() => copy(checkpoint)}>
            {c('copy')}
          </Button>
        </Group>
        <Text size="xs" c="dimmed">
          {t('checkpointAbout')}
        </Text>
      </Stack>
    </>
  )
}
