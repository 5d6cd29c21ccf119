import { Anchor, Badge, Group, Menu, Stack, Text } from '@mantine/core'
import { IconChevronDown, IconUsers } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { Fragment, type ReactNode, useState } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { formatSpan, useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { Loaded } from '@/ui/layout/Loaded'
import { Notice } from '@/ui/layout/Notice'
import { Row, Rows } from '@/ui/layout/Page'
import { type AgendaEntry, refreshMs } from '../queries'
import { useText } from './text'

export const answers = ['yes', 'maybe', 'no'] as const

const colours = { yes: 'teal', maybe: 'orange', no: 'danger', none: 'gray' }

/** An invitee's answer to one date, which opens a menu to change it. */
export function AnswerMenu({ entry }: { entry: AgendaEntry }): ReactNode {
  const t = useText()
  const [given, setGiven] = useState<[AgendaEntry, AgendaEntry['answer']]>() // In a dialog, the entry is not refetched.
  const answer = given?.[0] === entry ? given[1] : entry.answer
  const save = useSave(
    (body: Schemas['AnswerForm']) =>
      callApi(api.PUT('/meetings/{id}/response', { params: { path: entry }, body })).then(() => body.answer),
    { successMessage: t('answered'), after: (saved) => setGiven([entry, saved]) },
  )
  const scopes = entry.rrule ? (['thisDate', 'allDates'] as const) : [undefined]
  return (
    <Menu position="bottom-start">
      <Menu.Target>
        <Anchor component="button" type="button" inherit>
          {t(answer ? `answer_${answer}` : 'reply')}
          <IconChevronDown size={12} style={{ verticalAlign: -1, marginLeft: 2 }} />
        </Anchor>
      </Menu.Target>
      <Menu.Dropdown>
        {scopes.map((scope) => (
          <Fragment key={scope ?? 'single'}>
            {scope && <Menu.Label>{t(scope)}</Menu.Label>}
            {answers.map((choice) => (
              <Menu.Item
                key={choice}
                onClick={() =>
                  save.mutate({ answer: choice, occurrenceId: scope === 'thisDate' ? entry.date.id : undefined })
                }
              >
                {t(`answer_${choice}`)}
              </Menu.Item>
            ))}
          </Fragment>
        ))}
      </Menu.Dropdown>
    </Menu>
  )
}

/** Shows a host who has answered what for one date. */
export function AnswerList({ entry: { id, date } }: { entry: AgendaEntry }): ReactNode {
  const t = useText()
  const format = useFormat()
  const query = useQuery({
    queryKey: ['responses', id, date.id],
    queryFn: () =>
      callApi(
        api.GET('/meetings/{id}/responses', { params: { path: { id }, query: { occurrenceId: date.id } } }),
        handledInline,
      ),
    refetchInterval: refreshMs,
  })
  return (
    <Loaded query={query}>
      {(list) =>
        list.length === 0 ? (
          <Notice icon={IconUsers} title={t('noAnswers')} text={t('noAnswersAdvice')} />
        ) : (
          <Stack>
            <Text size="sm" c="dimmed">
              {formatSpan(format, date)}
            </Text>
            <Group gap="xs">
              {[...answers, 'none' as const].map((kind) => (
                <Badge key={kind} color={colours[kind]}>
                  {t(`answer_${kind}`)} {list.filter(({ answer }) => (answer || 'none') === kind).length}
                </Badge>
              ))}
            </Group>
            <Rows>
              {list.map(({ userId, name, optional, answer }) => (
                <Row key={userId ?? name} label={name} description={optional && t('optional')}>
                  <Badge color={colours[answer || 'none']}>{t(`answer_${answer || 'none'}`)}</Badge>
                </Row>
              ))}
            </Rows>
          </Stack>
        )
      }
    </Loaded>
  )
}
