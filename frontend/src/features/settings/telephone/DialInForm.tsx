import { ActionIcon, Button, Group, Select, SimpleGrid, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconTrash } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { useSave } from '@/session/useSave'
import { Form } from '@/ui/forms/Form'
import { showFieldError } from '@/ui/forms/showFieldError'
import { Row } from '@/ui/layout/Page'
import { saveTelephone } from './settings'
import { useText } from './text'

type Values = Schemas['DialInSettings']

const maxNumbers = 10

export function DialInForm({ saved }: { saved: Values }): ReactNode {
  const t = useText()
  const c = useCommon()
  const form = useForm<Values>({ initialValues: saved })
  const save = useSave(
    ({ numbers, ...rest }: Values) =>
      saveTelephone(
        { dialIn: { ...rest, numbers: numbers.filter(({ number, label }) => number || label) } },
        showFieldError(form),
      ),
    { after: ({ dialIn }) => form.setValues(dialIn) },
  )
  const { numbers } = form.values
  return (
    <Form onSubmit={form.onSubmit((values) => save.mutate(values))}>
      <Row label={t('numbers')} description={t('numbersAbout')}>
        <Button
          variant="default"
          size="xs"
          disabled={numbers.length >= maxNumbers}
          onClick={() => form.insertListItem('numbers', { number: '', label: '' })}
        >
          {t('addNumber')}
        </Button>
      </Row>
      {[...numbers.keys()].map((i) => (
        <Group key={i} gap="xs" wrap="nowrap">
          <TextInput
            flex={2}
            type="tel"
            aria-label={t('number')}
            placeholder="+86 21 5555 0100"
            maxLength={32}
            {...form.getInputProps(`numbers.${i}.number`)}
          />
          <TextInput
            flex={1}
            aria-label={t('label')}
            placeholder={t('label')}
            maxLength={64}
            {...form.getInputProps(`numbers.${i}.label`)}
          />
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={t('removeNumber')}
            onClick={() => form.removeListItem('numbers', i)}
          >
            <IconTrash size={16} />
          </ActionIcon>
        </Group>
      ))}
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput
          label={t('sipHost')}
          description={t('sipHostAbout')}
          inputWrapperOrder={['label', 'input', 'description', 'error']}
          placeholder="meet.example.com"
          {...form.getInputProps('sipHost')}
        />
        <Select
          label={t('language')}
          allowDeselect={false}
          data={(['both', 'zh-cn', 'en'] as const).map((value) => ({ value, label: t(`language_${value}`) }))}
          {...form.getInputProps('language')}
        />
      </SimpleGrid>
      <Button type="submit" ml="auto" loading={save.isPending}>
        {c('save')}
      </Button>
    </Form>
  )
}
