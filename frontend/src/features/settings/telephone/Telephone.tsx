import { Alert, Code, Stack, Text } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { serverHas } from '@/session/site'
import { Loaded } from '@/ui/layout/Loaded'
import { Panel, Row } from '@/ui/layout/Page'
import { useText as useSettingsText } from '../text'
import { DialInForm } from './DialInForm'
import { Pbx } from './Pbx'
import { Prompts } from './Prompts'
import { Rules } from './Rules'
import { useText } from './text'

/** The section of the system settings for the telephone. */
export function Telephone(): ReactNode {
  const t = useText()
  const s = useSettingsText()
  const supported = serverHas('telephone')
  const query = useQuery({
    queryKey: ['telephone'],
    queryFn: () => callApi(api.GET('/telephone'), handledInline),
    refetchInterval: ({ state }) => (state.data?.registration === 'trying' ? 1000 : 10_000),
    enabled: supported,
  })
  if (!supported) return <Alert>{s('serverTooOld')}</Alert>
  const heading = { title: s('tab_telephone'), description: s('about_telephone') }
  return (
    <Loaded query={query}>
      {(settings) =>
        settings.listening ? (
          <Stack>
            <Panel {...heading}>
              <Row label={t('listening')} description={<Code>{settings.listening}</Code>}>
                <Text size="sm" c="dimmed">
                  {t('callsNow', { count: settings.calls })}
                </Text>
              </Row>
              <DialInForm saved={settings.dialIn} />
            </Panel>
            <Pbx settings={settings} />
            <Rules rules={settings.rules} />
            <Prompts prompts={settings.prompts} />
          </Stack>
        ) : (
          <Panel {...heading}>
            <Text size="sm">{t('off')}</Text>
            <Code block>--sip :5060 --sip-trunks 10.0.0.5</Code>
          </Panel>
        )
      }
    </Loaded>
  )
}
