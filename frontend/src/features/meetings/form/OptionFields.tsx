import { Checkbox, Group, Radio, SimpleGrid } from '@mantine/core'
import type { UseFormReturnType } from '@mantine/form'
import type { ReactNode } from 'react'
import { choiceName, lockNote } from '@/components/policy/labels'
import type { Setting } from '@/components/policy/queries'
import { useSite } from '@/session/site'
import { useText } from '../text'
import { type Draft, mayRecord, switches } from './draft'

/** The options that say how the room behaves and what it keeps, as far as the host's policy leaves them open. */
export function OptionFields({ form, policy }: { form: UseFormReturnType<Draft>; policy: Setting[] }): ReactNode {
  const t = useText()
  const { speech } = useSite()
  const { confidential } = form.values.options
  const webinar = form.values.kind === 'webinar'
  const autoRecord = policy.find(({ key }) => key === 'autoRecord')
  const transcription = policy.find(({ key }) => key === 'transcription')
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        {policy
          .filter(({ key }) => switches.some((name) => name === key) && !(webinar && key === 'joinBeforeHost'))
          .map((setting) => (
            <Checkbox
              key={setting.key}
              label={setting.name}
              description={lockNote(setting)}
              disabled={Boolean(setting.lockedBy)}
              {...form.getInputProps(`options.${setting.key}`, { type: 'checkbox' })}
              {...(confidential && setting.key === 'watermark' && { checked: true, disabled: true })}
            />
          ))}
        {speech && !confidential && transcription && transcription.value !== 'forbidden' && (
          <Checkbox
            label={t('saveTranscript')}
            {...(transcription.value === 'required'
              ? { checked: true, disabled: true, description: t('transcriptRequired') }
              : form.getInputProps('options.transcript', { type: 'checkbox' }))}
          />
        )}
      </SimpleGrid>
      {autoRecord && !confidential && (
        <Radio.Group
          label={autoRecord.name}
          description={lockNote(autoRecord)}
          {...form.getInputProps('options.autoRecord')}
        >
          <Group mt={6}>
            {autoRecord.choices.map((way) => (
              <Radio
                key={way}
                value={way}
                label={choiceName(way)}
                disabled={Boolean(autoRecord.lockedBy) || !mayRecord(policy, way)}
              />
            ))}
          </Group>
        </Radio.Group>
      )}
    </>
  )
}
