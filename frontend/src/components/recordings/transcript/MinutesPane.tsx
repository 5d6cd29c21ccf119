import { Alert, Anchor, Badge, Button, Group, List, Stack, Text, Title } from '@mantine/core'
import { IconNotes } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { api, callApi } from '@/api/client'
import { useCommon } from '@/i18n/common'
import { useSite } from '@/session/site'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { confirmDialog, dismissDialogs, openDialog } from '@/ui/dialogs/dialogs'
import { formatDuration } from '@/ui/format'
import { Notice } from '@/ui/layout/Notice'
import { type Cue, cueOfMoment } from './cues'
import { MinutesForm, sections } from './MinutesForm'
import type { Minutes, Transcript } from './queries'
import classes from './Transcript.module.css'
import { useText } from './text'
import { Working } from './Working'

interface Props {
  transcript: Transcript
  minutes: Minutes
  onPick(cue: Cue): void
}

/** The minutes, and for their owner the buttons that draft, edit and send them. */
export function MinutesPane({ transcript: { transcriptId: id, own, cues }, minutes, onPick }: Props): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const { languageModel, mail } = useSite()
  const { revision, items, edited, sent, sentAt, writing, progress, problem } = minutes
  const params = { path: { id } }
  const draft = useSave(() => callApi(api.POST('/transcripts/{id}/minutes', { params })), { successMessage: '' })
  const send = useSave(() => callApi(api.POST('/transcripts/{id}/minutes/send', { params, body: { revision } })), {
    successMessage: t('sent'),
  })
  if (writing) return <Working icon={IconNotes} title={t('drafting')} progress={progress} />
  if (revision === 0)
    return (
      <Notice
        icon={IconNotes}
        title={problem || t('noMinutes')}
        text={!problem && t(languageModel ? 'noMinutesAdvice' : 'noModelAdvice')}
      >
        {languageModel ? (
          <Button loading={draft.isPending} onClick={() => draft.mutate()}>
            {t('draft')}
          </Button>
        ) : (
          <Button component={Link} to="/systemSettings?tab=languageModel" variant="default" onClick={dismissDialogs}>
            {t('connect')}
          </Button>
        )}
      </Notice>
    )

  const redraft = async () => (await confirmDialog(t('redraft'), t('redraftQuestion'), t('redraft'))) && draft.mutate()
  const edit = () => openDialog(t('editMinutes'), (done) => <MinutesForm id={id} minutes={minutes} done={done} />, 'xl')
  const askToSend = async () =>
    (await confirmDialog(t('sendMinutes'), t(mail ? 'sendByMail' : 'sendWithoutMail'), t('send'), false)) &&
    send.mutate()
  return (
    <>
      <Stack className={classes.scroller} gap="sm" tabIndex={0} role="region" aria-label={t('minutes')}>
        {problem && (
          <Alert color="danger" flex="none">
            {problem}
          </Alert>
        )}
        <Text size="xs" c="dimmed" component="div">
          <Badge color={sent ? 'teal' : 'orange'} mr={6}>
            {sent && sentAt ? t('sentAt', { when: format(sentAt) }) : t('isDraft')}
          </Badge>
          {t(edited ? 'byModelAndHost' : 'byModel')}
        </Text>
        {sections.map((section) => (
          <Section
            key={section}
            title={t(`section_${section}`)}
            items={items.filter(({ kind }) => kind === section)}
            {...{ cues, onPick }}
          />
        ))}
      </Stack>
      {own && (
        <Group gap="xs" justify="flex-end">
          {languageModel && (
            <Button size="xs" variant="subtle" color="gray" mr="auto" onClick={redraft}>
              {t('redraft')}
            </Button>
          )}
          <Button size="xs" variant="default" onClick={edit}>
            {c('edit')}
          </Button>
          <Button size="xs" disabled={sent} loading={send.isPending} onClick={askToSend}>
            {t('send')}
          </Button>
        </Group>
      )}
    </>
  )
}

interface SectionProps extends Pick<Props, 'onPick'> {
  title: string
  items: Minutes['items']
  cues: Cue[]
}

function Section({ title, items, cues, onPick }: SectionProps): ReactNode {
  const t = useText()
  const keyed = items.map((item, key) => ({ ...item, key, cue: item.at && cueOfMoment(cues, Date.parse(item.at)) }))
  return (
    <section>
      <Title order={3} fz="sm" mb={4}>
        {title}
      </Title>
      {items.length === 0 && (
        <Text size="sm" c="dimmed">
          {t('noItems')}
        </Text>
      )}
      <List size="sm" spacing={4} style={{ overflowWrap: 'anywhere' }}>
        {keyed.map(({ key, owner, text, cue }) => (
          <List.Item key={key}>
            {owner && <b>{owner} · </b>}
            {text}{' '}
            {cue && (
              <Anchor
                component="button"
                inherit
                aria-label={t('goTo', { time: formatDuration(cue.position) })}
                onClick={() => onPick(cue)}
              >
                {formatDuration(cue.position)}
              </Anchor>
            )}
          </List.Item>
        ))}
      </List>
    </section>
  )
}
