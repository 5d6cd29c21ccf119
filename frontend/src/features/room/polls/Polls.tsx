import { Badge, Button, Checkbox, Group, Menu, Paper, Radio, Stack, Text } from '@mantine/core'
import { IconChartBar, IconPlus } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { api, asFile, download } from '@/api/client'
import type { Call } from '@/call/call'
import { isModerator, type Poll, serverSupports } from '@/call/state'
import { openPollForm, titleOf } from '@/components/polls/PollForm'
import { useText as useFormText } from '@/components/polls/text'
import { useCommon } from '@/i18n/common'
import { useZone } from '@/session/time'
import { confirmDialog } from '@/ui/dialogs/dialogs'
import { Notice } from '@/ui/layout/Notice'
import { ExportButton } from '@/ui/lists/ExportButton'
import { RowMenu } from '@/ui/lists/RowMenu'
import { useCall, useConfidential, useOwnSeat, useRoom, useSeatAuth } from '../context'
import { useText } from '../text'
import { Counts, Scores } from './PollResults'
import { awaitsVote, type PollSet, pollSetsOf } from './pollSets'

export function Polls(): ReactNode {
  const t = useText()
  const f = useFormText()
  const call = useCall()
  const seatAuth = useSeatAuth()
  const timezone = useZone()
  const moderator = isModerator(useOwnSeat())
  const polls = useRoom(({ polls }) => polls)
  const confidential = useConfidential()
  const save = () =>
    download(api.GET('/rooms/{number}/polls', { ...asFile, params: { ...seatAuth, query: { timezone } } }))
  return (
    <>
      <Stack flex={1} mih={0} gap="xs" style={{ overflowY: 'auto' }}>
        {polls.length === 0 && (
          <Notice icon={IconChartBar} title={t('noPolls')} text={moderator && t('noPollsAdvice')} />
        )}
        {pollSetsOf(polls).map((set) => (
          <PollCard key={set[0].id} set={set} moderator={moderator} />
        ))}
      </Stack>
      {moderator && (
        <Group grow gap="xs">
          {!confidential && (
            <ExportButton size="xs" save={save} disabled={polls.every(({ phase }) => phase === 'draft')} />
          )}
          <Button size="xs" leftSection={<IconPlus size={16} />} onClick={() => draftPoll(call)}>
            {f('newPoll')}
          </Button>
        </Group>
      )}
    </>
  )
}

/** Opens the form for a new poll, or for editing a draft. */
function draftPoll(call: Call, draft?: PollSet): void {
  const simple = !serverSupports(call.room.getState(), 'pollSets')
  const id = draft?.[0].id
  openPollForm({
    poll: draft && { title: draft[0].title, questions: draft },
    simple,
    save: ({ title, questions: [first, ...more] }) =>
      first &&
      (simple
        ? call.request('draftPoll', { id, ...first })
        : call.request('draftPollSet', { replaces: id, title, questions: [first, ...more] })),
  })
}

const nameOf = (set: PollSet) => titleOf({ title: set[0].title, questions: set })

function PollCard({ set, moderator }: { set: PollSet; moderator: boolean }): ReactNode {
  const t = useText()
  const f = useFormText()
  const [hostVotes, setHostVotes] = useState(false)
  const [{ phase, voted, anonymous, multiple, counts, voters, title }] = set
  const mayVote = set.some(awaitsVote)
  const facts = [
    anonymous ? f('anonymous') : t('named'),
    set.length > 1 ? f('questionCount', { count: set.length }) : multiple ? f('multipleChoice') : t('singleChoice'),
    counts && phase !== 'draft' && t('voters', { count: voters }),
  ]
  const heading = title || (set.length > 1 ? t('untitledPoll') : nameOf(set))
  return (
    <Paper component="article" aria-label={nameOf(set)} withBorder p="sm">
      <Stack gap="xs">
        <Group justify="space-between" align="flex-start" wrap="nowrap" gap="xs">
          <Text size="sm" fw={600} style={{ overflowWrap: 'anywhere' }}>
            {heading}
          </Text>
          <Badge color={phase === 'open' ? 'teal' : 'gray'} miw="max-content">
            {t(`phase_${phase}`)}
          </Badge>
        </Group>
        <Text size="xs" c="dimmed" mt={-6}>
          {facts.filter(Boolean).join(' · ')}
        </Text>
        {mayVote && (!moderator || hostVotes) ? (
          <Ballot set={set} />
        ) : counts ? (
          <>
            {set.map((poll) => (
              <Question key={poll.id} set={set} poll={poll}>
                <Counts poll={poll} />
              </Question>
            ))}
            <Scores set={set} />
          </>
        ) : (
          <Text size="sm">{t(voted ? 'youVoted' : 'youDidNotVote')}</Text>
        )}
        {moderator && <PollTools set={set} onVote={mayVote ? () => setHostVotes(true) : undefined} />}
      </Stack>
    </Paper>
  )
}

/** One question of a card. Its text is left out where the card's heading already says it. */
function Question({ set, poll, children }: { set: PollSet; poll: Poll; children: ReactNode }): ReactNode {
  const f = useFormText()
  return (
    <Stack role="group" aria-label={poll.question} gap="xs">
      {(set.length > 1 || poll.title) && (
        <Text size="sm" fw={500} mt={4} style={{ overflowWrap: 'anywhere' }}>
          {set.length > 1 && `${set.indexOf(poll) + 1}. `}
          {poll.question}
          {set.length > 1 && poll.multiple && (
            <Text span size="xs" c="dimmed">
              {' '}
              · {f('multipleChoice')}
            </Text>
          )}
        </Text>
      )}
      {children}
    </Stack>
  )
}

function Ballot({ set }: { set: PollSet }): ReactNode {
  const t = useText()
  const call = useCall()
  const [answers, setAnswers] = useState<Record<number, number[] | undefined>>({})
  const open = set.filter(awaitsVote)
  const vote = () => {
    for (const { id } of open) call.send('vote', { id, choices: answers[id] ?? [] })
  }
  return (
    <>
      {open.map((poll) => {
        const { id, options, multiple } = poll
        const [Choice, choices] = [multiple ? Checkbox : Radio, answers[id] ?? []]
        const toggle = (i: number) => (choices.includes(i) ? choices.filter((other) => other !== i) : [...choices, i])
        return (
          <Question key={id} set={set} poll={poll}>
            {options.map((option, i) => (
              <Choice
                key={option}
                name={`poll${id}`}
                label={option}
                checked={choices.includes(i)}
                onChange={() => setAnswers({ ...answers, [id]: multiple ? toggle(i) : [i] })}
              />
            ))}
          </Question>
        )
      })}
      <Button size="xs" disabled={open.some(({ id }) => !answers[id]?.length)} onClick={vote}>
        {t('vote')}
      </Button>
    </>
  )
}

const nextPhase = { draft: 'open', open: 'closed', closed: 'shared', shared: 'closed' } as const

function PollTools({ set, onVote }: { set: PollSet; onVote?(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const call = useCall()
  const [[{ id, phase }], question] = [set, nameOf(set)]
  const remove = async () =>
    (await confirmDialog(c('delete'), t('deletePollQuestion', { question }), c('delete'))) &&
    call.send('deletePoll', { id })
  return (
    <Group gap="xs" wrap="nowrap">
      <Button flex={1} size="xs" variant="light" onClick={() => call.send('runPoll', { id, phase: nextPhase[phase] })}>
        {t(`advance_${phase}`)}
      </Button>
      <RowMenu name={question}>
        {onVote && <Menu.Item onClick={onVote}>{t('voteToo')}</Menu.Item>}
        {phase === 'draft' && <Menu.Item onClick={() => draftPoll(call, set)}>{c('edit')}</Menu.Item>}
        {phase === 'closed' && (
          <Menu.Item onClick={() => call.send('runPoll', { id, phase: 'open' })}>{t('reopenPoll')}</Menu.Item>
        )}
        <Menu.Item color="danger" onClick={remove}>
          {c('delete')}
        </Menu.Item>
      </RowMenu>
    </Group>
  )
}
