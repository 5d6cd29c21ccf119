import { Checkbox, Stack } from '@mantine/core'
import type { UseFormReturnType } from '@mantine/form'
import type { ReactNode } from 'react'
import { lockNote } from '@/components/policy/labels'
import type { Setting } from '@/components/policy/queries'
import { useText } from '../text'
import { admissionSwitches, type Draft } from './draft'

/** The options that say who gets in. One that a stricter option has overruled is shown as it will apply. */
export function AdmissionFields({ form, policy }: { form: UseFormReturnType<Draft>; policy: Setting[] }): ReactNode {
  const t = useText()
  const { confidential, inviteesOnly } = form.values.options
  const overruled = {
    confidential: undefined,
    inviteesOnly: confidential && { checked: true, disabled: true },
    enterpriseOnly: (confidential || inviteesOnly) && { checked: false, disabled: true },
  }
  return (
    <Stack gap="sm" p="sm" bg="var(--canvas)" bdrs="md">
      {admissionSwitches.map((key) => {
        const setting = policy.find((one) => one.key === key)
        return (
          setting && (
            <Checkbox
              key={key}
              label={setting.name}
              description={[t(`about_${key}`), lockNote(setting)].filter(Boolean).join(' ')}
              disabled={Boolean(setting.lockedBy)}
              {...form.getInputProps(`options.${key}`, { type: 'checkbox' })}
              {...overruled[key]}
            />
          )
        )
      })}
    </Stack>
  )
}
