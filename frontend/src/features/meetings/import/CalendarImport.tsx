import { Alert, Button, Checkbox, FileInput, Group, Loader, Stack, Text } from '@mantine/core'
import { IconFileImport } from '@tabler/icons-react'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { api, asMultipart, callApi, detailOf, handledInline, upload } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { serverHas } from '@/session/site'
import { useZone } from '@/session/time'
import { useSave } from '@/session/useSave'
import { openDialog } from '@/ui/dialogs/dialogs'
import { EventSection } from './EventSection'
import { type ImportEvent, sectionsOf } from './sections'
import { useText } from './text'

// The server's limits.
const maxBytes = 10 << 20
const maxChosen = 500

export function ImportButton(): ReactNode {
  const t = useText()
  if (!serverHas('teamPlanning')) return null
  return (
    <Button
      variant="default"
      leftSection={<IconFileImport size={16} />}
      onClick={() => openDialog(t('importCalendar'), (done) => <CalendarImport done={() => done()} />, 'lg')}
    >
      {t('importCalendar')}
    </Button>
  )
}

async function send(file: File, fields: Schemas['CalendarImportForm']): Promise<ImportEvent[]> {
  const request = api.POST('/meetings/_import', { ...asMultipart, body: { ...upload(file), ...fields } })
  return (await callApi(request, handledInline)).events
}

function CalendarImport({ done }: { done(): void }): ReactNode {
  const t = useText()
  const timezone = useZone()
  const [file, setFile] = useState<File | null>(null)
  const [result, setResult] = useState<ImportEvent[]>()
  const preview = useMutation({
    mutationFn: async (picked: File) => {
      if (picked.size > maxBytes) throw new Error(t('fileTooLarge'))
      return send(picked, { timezone, dry_run: true })
    },
  })
  if (result) return <Result events={result} done={done} />
  return (
    <Stack>
      {!preview.data && <Text size="sm">{t('about')}</Text>}
      <FileInput
        label={t('file')}
        placeholder={t('chooseFile')}
        accept=".ics,.ical,text/calendar"
        leftSection={<IconFileImport size={16} />}
        value={file}
        error={preview.error && detailOf(preview.error)}
        onChange={(picked) => {
          if (!picked) return
          setFile(picked)
          preview.mutate(picked)
        }}
      />
      {preview.isPending && (
        <Group justify="center" gap="xs" role="status">
          <Loader size="xs" />
          <Text size="sm">{t('reading')}</Text>
        </Group>
      )}
      {file && preview.data && <Preview file={file} events={preview.data} onImported={setResult} onCancel={done} />}
    </Stack>
  )
}

interface PreviewProps {
  file: File
  events: ImportEvent[]
  onImported(events: ImportEvent[]): void
  onCancel(): void
}

function Preview({ file, events, onImported, onCancel }: PreviewProps): ReactNode {
  const t = useText()
  const c = useCommon()
  const timezone = useZone()
  const [sections] = useState(() => sectionsOf(events, ['suggested', 'optional', 'past', 'skipped'], Date.now()))
  const [chosen, setChosen] = useState(() => {
    const suggested = sections.find(([section]) => section === 'suggested')?.[1] ?? []
    return new Set(suggested.slice(0, maxChosen).map(({ key }) => key))
  })
  const [invite, setInvite] = useState(false)
  const save = useSave(() => send(file, { timezone, keys: [...chosen].join(), send_invitations: invite }), {
    successMessage: '',
    after: onImported,
  })
  const choose = (some: ImportEvent[], on: boolean) => {
    const next = new Set(chosen)
    for (const { key } of some) next[on ? 'add' : 'delete'](key)
    setChosen(next)
  }
  const offered = events.filter(({ status }) => status !== 'skipped')
  return (
    <>
      {offered.length === 0 && <Alert>{t(events.length > 0 ? 'nothingNew' : 'noEvents')}</Alert>}
      {sections.map(([section, members]) => (
        <EventSection
          key={section}
          section={section}
          events={members}
          chosen={section === 'skipped' ? undefined : chosen}
          onChoose={choose}
        />
      ))}
      <Footer>
        {offered.some(({ invitees }) => invitees > 0) && (
          <Checkbox
            label={t('invite')}
            description={t('inviteAbout')}
            checked={invite}
            onChange={({ currentTarget }) => setInvite(currentTarget.checked)}
          />
        )}
        {chosen.size > maxChosen && <Alert color="danger">{t('tooMany', { max: maxChosen })}</Alert>}
        {save.error && <Alert color="danger">{detailOf(save.error)}</Alert>}
        <Group justify="flex-end">
          <Button variant="default" onClick={onCancel}>
            {c(offered.length > 0 ? 'cancel' : 'close')}
          </Button>
          {offered.length > 0 && (
            <Button
              loading={save.isPending}
              disabled={chosen.size === 0 || chosen.size > maxChosen}
              onClick={() => save.mutate()}
            >
              {t('importChosen', { count: chosen.size })}
            </Button>
          )}
        </Group>
      </Footer>
    </>
  )
}

function Result({ events, done }: { events: ImportEvent[]; done(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const [sections] = useState(() => sectionsOf(events, ['failed', 'imported', 'skipped'], Date.now()))
  const count = events.filter(({ status }) => status === 'imported').length
  const failed = events.some(({ status }) => status === 'failed')
  return (
    <Stack>
      <Alert color={failed ? 'orange' : 'teal'} title={t('done', { count })}>
        {t('doneAbout')}
      </Alert>
      {sections.map(([section, members]) => (
        <EventSection key={section} section={section} events={members} />
      ))}
      <Footer>
        <Button ml="auto" autoFocus onClick={done}>
          {c('close')}
        </Button>
      </Footer>
    </Stack>
  )
}

/** Stays in view while a long list scrolls. */
function Footer({ children }: { children: ReactNode }): ReactNode {
  return (
    <Stack gap="sm" pos="sticky" bottom={0} py="sm" mb="-sm" bg="var(--mantine-color-body)" style={{ zIndex: 2 }}>
      {children}
    </Stack>
  )
}
