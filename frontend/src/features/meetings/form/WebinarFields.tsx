import {
  Button,
  Checkbox,
  CloseButton,
  Fieldset,
  Group,
  NumberInput,
  SimpleGrid,
  Stack,
  TextInput,
} from '@mantine/core'
import type { UseFormReturnType } from '@mantine/form'
import { IconPlus } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { serverNow } from '@/api/clock'
import { useCommon } from '@/i18n/common'
import { wallClockIn } from '@/session/time'
import { DayInput } from '@/ui/forms/DateInputs'
import { TimeField } from '@/ui/time/TimeField'
import { useText } from '../text'
import type { Draft } from './draft'
import { PeopleField } from './PeopleField'

const maxQuestions = 20

export function WebinarFields({ form, hostId }: { form: UseFormReturnType<Draft>; hostId: number }): ReactNode {
  const t = useText()
  const c = useCommon()
  const { registers, questions, closingDay } = form.values.webinar
  const check = (name: string) => form.getInputProps(`webinar.${name}`, { type: 'checkbox' })
  return (
    <>
      <PeopleField
        label={t('panelists')}
        hostId={hostId}
        description={t('panelistsAbout')}
        {...form.getInputProps('webinar.panelists', { withFocus: false })}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Checkbox label={t('rehearsal')} description={t('rehearsalAbout')} {...check('rehearsal')} />
        <Checkbox label={t('needsRegistration')} description={t('registrationAbout')} {...check('registers')} />
        <Checkbox label={t('anonymousQuestions')} {...check('anonymousQuestions')} />
      </SimpleGrid>
      {registers && (
        <Fieldset legend={t('registration')} radius="md">
          <Stack gap="sm">
            <Checkbox label={t('manualApproval')} {...check('manual')} />
            <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
              <NumberInput
                label={t('registrationLimit')}
                placeholder={t('noLimit')}
                min={1}
                max={10_000}
                allowDecimal={false}
                {...form.getInputProps('webinar.limit')}
              />
              <DayInput
                label={t('closingDay')}
                placeholder={t('whenItEnds')}
                inputWrapperOrder={['label', 'input', 'description']}
                description={
                  closingDay &&
                  closingDay < wallClockIn(serverNow(), form.values.timezone).slice(0, 10) &&
                  t('closingPast')
                }
                {...form.getInputProps('webinar.closingDay')}
              />
              {closingDay && <TimeField label={t('closingTime')} {...form.getInputProps('webinar.closingTime')} />}
            </SimpleGrid>
            {[...questions.keys()].map((i) => (
              <Group key={i} gap="sm" wrap="nowrap">
                <TextInput
                  flex={1}
                  maxLength={100}
                  aria-label={t('questionNumber', { number: i + 1 })}
                  placeholder={t('questionNumber', { number: i + 1 })}
                  {...form.getInputProps(`webinar.questions.${i}.label`)}
                />
                <Checkbox label={t('mustAnswer')} {...check(`questions.${i}.required`)} />
                <CloseButton aria-label={c('delete')} onClick={() => form.removeListItem('webinar.questions', i)} />
              </Group>
            ))}
            <Button
              variant="subtle"
              size="compact-sm"
              mr="auto"
              leftSection={<IconPlus size={16} />}
              disabled={questions.length === maxQuestions}
              onClick={() => form.insertListItem('webinar.questions', { label: '', required: false })}
            >
              {t('addQuestion')}
            </Button>
          </Stack>
        </Fieldset>
      )}
    </>
  )
}
