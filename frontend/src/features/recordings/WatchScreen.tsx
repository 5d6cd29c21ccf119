import { Button, Group, Loader, Menu, Paper, Stack, Text, TextInput, Title } from '@mantine/core'
import { IconDownload, IconLinkOff } from '@tabler/icons-react'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useEffect, useMemo, useState } from 'react'
import { useParams } from 'react-router'
import { api, callApi, detailOf, type ErrorHandler, handledInline, reasonOf } from '@/api/client'
import type { Schemas } from '@/api/types'
import { renewerOf } from '@/components/recordings/access'
import { DownloadItems, type Open } from '@/components/recordings/DownloadItems'
import { useText } from '@/components/recordings/text'
import { Viewer } from '@/components/recordings/Viewer'
import { useCommon } from '@/i18n/common'
import { PublicPage } from '@/session/PublicPage'
import { useFormat } from '@/session/time'
import { Form } from '@/ui/forms/Form'
import { Notice } from '@/ui/layout/Notice'

/**
 * Opens a shared recording. The tab keeps the pass that the server returns, so that a reload or a download needs no
 * passcode and does not count as a guess.
 */
async function openByLink(form: Schemas['LinkOpening'], handled?: ErrorHandler): Promise<Schemas['Opened']> {
  const key = `recordingPass ${form.token}`
  const body = { ...form, pass: sessionStorage.getItem(key) ?? undefined }
  const opened = await callApi(api.POST('/recordings/open', { body }), handled)
  if (opened.pass) sessionStorage.setItem(key, opened.pass)
  return opened
}

/** The screen at /watch/{token}, which shows a recording or a transcript that was shared by a link. */
export default function WatchScreen(): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const { token = '' } = useParams()
  const [passcode, setPasscode] = useState('')
  const [guarded, setGuarded] = useState(false)
  const open: Open = (opening) => openByLink({ token, passcode, ...opening })
  const { data, error, mutate, isPending } = useMutation({
    mutationFn: (passcode: string) => openByLink({ token, passcode }, handledInline),
    onError: (error) => reasonOf(error) === 'passcode_needed' && setGuarded(true),
  })
  useEffect(() => mutate(''), [mutate])
  const renew = useMemo(
    () => data && renewerOf(data, () => openByLink({ token, passcode }, handledInline)),
    [data, token, passcode],
  )

  const reason = reasonOf(error)
  const asks = guarded && reason !== 'link_over'
  return (
    <PublicPage>
      {data ? (
        <Stack w="100%" maw={data.kind ? 760 : 1240}>
          <Group justify="space-between">
            <div>
              <Title style={{ overflowWrap: 'anywhere' }}>{data.topic}</Title>
              <Text size="sm" c="dimmed">
                {format(data.startedAt)}
              </Text>
            </div>
            {data.mayDownload && !data.kind && (
              <Menu position="bottom-end">
                <Menu.Target>
                  <Button variant="default" leftSection={<IconDownload size={16} />}>
                    {t('download')}
                  </Button>
                </Menu.Target>
                <Menu.Dropdown>
                  <DownloadItems recording={data} open={open} />
                </Menu.Dropdown>
              </Menu>
            )}
          </Group>
          <Viewer opened={data} open={open} guest={`${t('guest')} ${data.address}`} renew={renew} />
        </Stack>
      ) : asks ? (
        <Paper withBorder w="100%" maw={380} p="xl">
          <Form onSubmit={() => mutate(passcode)}>
            <Title>{t('protected')}</Title>
            <TextInput
              label={t('passcode')}
              autoFocus
              autoComplete="off"
              error={error && reason !== 'passcode_needed' && detailOf(error)}
              value={passcode}
              onChange={(event) => setPasscode(event.currentTarget.value)}
            />
            <Button type="submit" loading={isPending}>
              {t('openLink')}
            </Button>
          </Form>
        </Paper>
      ) : error ? (
        <Notice icon={IconLinkOff} title={error.message} text={t('askTheOwner')} />
      ) : (
        <Loader aria-label={c('loading')} />
      )}
    </PublicPage>
  )
}
