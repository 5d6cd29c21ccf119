import { Alert, Anchor, Button, Group, NativeSelect, Text } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { Link, useLocation } from 'react-router'
import { api, callApi, reasonOf } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useLanguage } from '@/i18n/language'
import { PublicCard } from '@/session/PublicCard'
import { formatSpan, useFormat, useZone } from '@/session/time'
import { useSave } from '@/session/useSave'
import { Loaded } from '@/ui/layout/Loaded'
import { zoneTitle } from '@/ui/time/zoneTitle'
import { joinPathOf } from '../queries'
import { answers } from './Answers'
import { useText } from './text'

/** The page that the link in an invitation opens. Only a press of a button answers, so a mail scanner cannot. */
export default function AnswerScreen(): ReactNode {
  const t = useText()
  const link = new URLSearchParams(useLocation().hash.slice(1))
  const token = link.get('token') ?? ''
  const query = useQuery({
    queryKey: ['mailedInvitation', token, useLanguage()],
    queryFn: () => callApi(api.POST('/invitations/read', { body: { token } }), () => true),
  })
  const { topic = t('invitation'), host } = query.data ?? {}
  return (
    <PublicCard title={topic} subtitle={host && t('invitedBy', { name: host })}>
      {reasonOf(query.error) === 'invitation_gone' ? (
        <Alert color="orange">{query.error?.message}</Alert>
      ) : (
        <Loaded query={query}>
          {(invitation) => <Choices key={link.toString()} {...{ invitation, token }} linkedDate={link.get('date')} />}
        </Loaded>
      )}
    </PublicCard>
  )
}

interface Props {
  invitation: Schemas['MailedInvitation']
  token: string
  linkedDate: string | null
}

function Choices({
  invitation: { dates, repeats, place, joinUrl, answer: forSeries },
  token,
  linkedDate,
}: Props): ReactNode {
  const t = useText()
  const format = useFormat()
  const zone = useZone()
  const language = useLanguage()
  const [dateId, setDateId] = useState(linkedDate)
  const chosen = dates.find(({ date }) => date.id === dateId)
  const given = chosen ? chosen.answer : forSeries
  const save = useSave(
    (answer: Schemas['AnswerForm']['answer']) =>
      callApi(api.POST('/invitations/answer', { body: { token, answer, occurrenceId: chosen?.date.id } })),
    { successMessage: t('answered') },
  )
  const next = chosen ?? dates[0]
  if (!next) return <Alert>{t('isOver')}</Alert>

  return (
    <>
      <Text size="sm" style={{ whiteSpace: 'pre-line' }}>
        {[formatSpan(format, next.date), zoneTitle(zone, language, next.date.start), repeats, place]
          .filter(Boolean)
          .join('\n')}
      </Text>
      {repeats && (
        <NativeSelect
          label={t('answerFor')}
          data={[
            { value: '', label: t('allDates') },
            ...dates.map(({ date }) => ({ value: date.id, label: formatSpan(format, date) })),
          ]}
          value={chosen?.date.id ?? ''}
          onChange={(event) => setDateId(event.currentTarget.value)}
        />
      )}
      <Group grow gap="xs" role="group" aria-label={t('reply')}>
        {answers.map((answer) => (
          <Button
            key={answer}
            px={0}
            variant={given === answer ? 'filled' : 'default'}
            aria-pressed={given === answer}
            loading={save.isPending && save.variables === answer}
            onClick={() => save.mutate(answer)}
          >
            {t(`answer_${answer}`)}
          </Button>
        ))}
      </Group>
      <Anchor component={Link} to={joinPathOf({ joinUrl })} size="sm" ta="center">
        {t('toMeeting')}
      </Anchor>
    </>
  )
}
