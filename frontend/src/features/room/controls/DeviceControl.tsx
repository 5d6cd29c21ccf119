import { Menu, UnstyledButton } from '@mantine/core'
import { IconCheck, IconChevronUp, IconSparkles } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { ownSeat, soundOnTelephone } from '@/call/state'
import { openEffectsDialog } from '@/components/devices/Effects'
import { deviceIcon } from '@/components/devices/icons'
import { useText as useDeviceText } from '@/components/devices/text'
import { useDeviceOptions } from '@/components/devices/useDeviceOptions'
import type { DeviceKind, InputKind } from '@/media/devices'
import { useCall, useRoom } from '../context'
import { useText } from '../text'
import classes from './ControlBar.module.css'
import { ControlButton } from './ControlButton'

/** The control bar's toggle for the microphone or camera, optionally with a menu for choosing the device. */
export function DeviceControl({ kind, withMenu }: { kind: InputKind; withMenu: boolean }): ReactNode {
  const t = useText()
  const d = useDeviceText()
  const call = useCall()
  const { devices } = call
  const deviceOn = useStore(devices.store, (state) => state[kind].on)
  const telephoneOn = useRoom((state) => soundOnTelephone(state) && ownSeat(state)?.microphone === true)
  const on = deviceOn || (kind === 'microphone' && telephoneOn)
  return (
    <>
      <ControlButton
        icon={deviceIcon(kind, on)}
        label={d(`turn_${kind}_${on ? 'off' : 'on'}`)}
        tone={on ? undefined : 'off'}
        onClick={() => call.turn(kind, !on)}
      />
      {withMenu && (
        <Menu position="top-start">
          <Menu.Target>
            <UnstyledButton className={classes.caret} aria-label={t(`choose_${kind}`)}>
              <IconChevronUp size={14} />
            </UnstyledButton>
          </Menu.Target>
          <Menu.Dropdown maw={340}>
            <DeviceItems kind={kind} />
            {kind === 'microphone' && <DeviceItems kind="speaker" />}
            <Menu.Divider />
            <Menu.Item leftSection={<IconSparkles size={16} />} onClick={() => openEffectsDialog(devices)}>
              {d('effects')}
            </Menu.Item>
          </Menu.Dropdown>
        </Menu>
      )}
    </>
  )
}

export function DeviceItems({ kind }: { kind: DeviceKind }): ReactNode {
  const d = useDeviceText()
  const { devices } = useCall()
  const { options, current } = useDeviceOptions(devices, kind)
  return (
    <>
      <Menu.Label>{d(`device_${kind}`)}</Menu.Label>
      {options.length === 0 && <Menu.Item disabled>{d(kind === 'speaker' ? 'systemDefault' : 'noDevice')}</Menu.Item>}
      {options.map(({ value, label }) => (
        <Menu.Item
          key={value}
          leftSection={<IconCheck size={16} opacity={value === current ? 1 : 0} />}
          aria-current={value === current}
          onClick={() => devices.choose(kind, value)}
        >
          {label}
        </Menu.Item>
      ))}
    </>
  )
}
