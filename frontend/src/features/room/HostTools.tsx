import { Button, Group, NativeSelect, Popover, Stack, Switch } from '@mantine/core'
import type { ReactNode } from 'react'
import { useCall, useRoom } from './context'
import { useText } from './text'

const switches = ['locked', 'waitingRoom', 'muteOnEntry', 'noUnmuting', 'onlyHostsShare'] as const

export function HostTools(): ReactNode {
  const t = useText()
  const call = useCall()
  const controls = useRoom(({ room }) => room?.controls)
  const webinar = useRoom(({ room }) => room?.webinar.on)
  return (
    <Group grow gap="xs">
      <Button variant="default" size="xs" onClick={() => call.send('stop', { source: 'microphone' })}>
        {t('muteAll')}
      </Button>
      <Popover position="top-end" shadow="md">
        <Popover.Target>
          <Button variant="default" size="xs">
            {t('controls')}
          </Button>
        </Popover.Target>
        <Popover.Dropdown>
          <Stack gap="sm">
            {[...switches, ...(webinar ? (['anonymousQuestions'] as const) : [])].map((name) => (
              <Switch
                key={name}
                label={t(`control_${name}`)}
                checked={controls?.[name]}
                onChange={() => call.send('control', { [name]: !controls?.[name] })}
              />
            ))}
            {webinar && <ViewerChat />}
          </Stack>
        </Popover.Dropdown>
      </Popover>
    </Group>
  )
}

const reaches = ['all', 'panel', 'nobody'] as const

function ViewerChat(): ReactNode {
  const t = useText()
  const call = useCall()
  const controls = useRoom(({ room }) => room?.controls)
  return (
    <>
      <NativeSelect
        size="xs"
        label={t('viewersWriteTo')}
        data={reaches.map((value) => ({ value, label: t(`reach_${value}`) }))}
        value={controls?.viewerChat}
        onChange={({ currentTarget }) => call.send('control', { viewerChat: reaches[currentTarget.selectedIndex] })}
      />
      <NativeSelect
        size="xs"
        label={t('slowMode')}
        data={[0, 10, 30, 60, 300].map((seconds) => ({
          value: String(seconds),
          label: seconds ? t('everySeconds', { seconds }) : t('slowModeOff'),
        }))}
        value={controls?.slowSeconds}
        onChange={({ currentTarget }) => call.send('control', { slowSeconds: Number(currentTarget.value) })}
      />
    </>
  )
}
