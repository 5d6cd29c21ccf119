import {
  Alert,
  Anchor,
  Button,
  FileInput,
  Group,
  Paper,
  ScrollArea,
  Select,
  SimpleGrid,
  Stack,
  Text,
} from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconFileSpreadsheet } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { api, asFile, asMultipart, call, download, upload } from '@/api/client'
import type { Schemas } from '@/api/types'
import { useCommon } from '@/i18n/common'
import { listOf } from '@/i18n/language'
import { type UserType, userTypes } from '@/people/Seats'
import { useText as usePeopleText } from '@/people/text'
import { useChange } from '@/session/change'
import { DialogButtons } from '@/ui/DialogButtons'
import { DayInput } from '@/ui/dates'
import { Form } from '@/ui/Form'
import { underField } from '@/ui/forms'
import { Grid } from '@/ui/Grid'
import { PasswordField } from '@/ui/PasswordField'
import { useText } from './text'

type Result = Schemas['ImportResult']

const maxBytes = 20 << 20
const shownProblems = 500

/** A dry run first; only what it showed is then imported. */
export function ImportForm({ groupId, done }: { groupId?: number; done(): void }): ReactNode {
  const t = useText()
  const c = useCommon()
  const p = usePeopleText()
  const [outcome, setOutcome] = useState<Result & { imported: boolean }>()
  const form = useForm({
    initialValues: { file: null as File | null, password: '', user_type: '1', expire_time: '', sheet: '' },
    validate: { file: (file) => (!file ? t('fileRequired') : file.size > maxBytes ? t('fileTooLarge') : null) },
    onValuesChange: () => setOutcome(undefined),
  })
  const run = useChange(
    async (dry_run: boolean) => {
      const { file, user_type, ...values } = form.getValues()
      const body = {
        ...values,
        ...upload(file as File),
        user_type: Number(user_type) as UserType,
        group_id: groupId,
        dry_run,
      }
      setOutcome({
        ...(await call(api.POST('/users/_import', { ...asMultipart, body }), underField(form))),
        imported: !dry_run,
      })
    },
    { said: '' },
  )
  const readSheet = (sheet: string) => {
    form.setFieldValue('sheet', sheet)
    run.mutate(true)
  }

  if (outcome?.imported) {
    return (
      <Stack>
        <Report result={outcome} imported />
        <Button ml="auto" onClick={() => done()}>
          {c('ok')}
        </Button>
      </Stack>
    )
  }
  return (
    <Form onSubmit={form.onSubmit(() => run.mutate(!outcome))}>
      <Text size="sm" c="dimmed">
        {t('importAbout')}{' '}
        <Anchor
          component="button"
          type="button"
          size="sm"
          onClick={() => download(api.GET('/users/_template', asFile))}
        >
          {t('template')}
        </Anchor>
      </Text>
      <FileInput
        label={t('file')}
        placeholder={t('chooseFile')}
        leftSection={<IconFileSpreadsheet size={18} />}
        {...form.getInputProps('file')}
        onChange={(file) => form.setValues({ file, sheet: '' })}
      />
      <SimpleGrid cols={{ base: 1, xs: 3 }}>
        <PasswordField label={t('firstPassword')} autoComplete="new-password" {...form.getInputProps('password')} />
        <Select
          label={t('type')}
          data={userTypes.map((type) => ({ value: String(type), label: p(`type_${type}`) }))}
          {...form.getInputProps('user_type')}
        />
        <DayInput label={t('expires')} placeholder={t('never')} {...form.getInputProps('expire_time')} />
      </SimpleGrid>
      <Text size="xs" c="dimmed">
        {t(form.values.password ? 'defaultsAbout' : 'noPasswordAbout')}
      </Text>
      {outcome && outcome.otherSheets.length > 0 && (
        <Select
          label={t('sheet')}
          description={t('severalSheets')}
          data={[outcome.sheet, ...outcome.otherSheets]}
          value={outcome.sheet}
          onChange={(sheet) => readSheet(sheet ?? '')}
        />
      )}
      {outcome && <Report result={outcome} imported={false} />}
      <DialogButtons
        action={outcome ? t('importRows', { count: outcome.validCount }) : t('preview')}
        busy={run.isPending}
        onCancel={done}
      />
    </Form>
  )
}

function Report({ result, imported }: { result: Result; imported: boolean }): ReactNode {
  const t = useText()
  const { addedCount: added, updatedCount: updated, validCount, invalidCount: bad, messageList } = result
  const listed = (key: 'readColumns' | 'ignoredColumns' | 'newGroups') =>
    result[key].length > 0 && (
      <Text size="sm" lineClamp={2}>
        {t(key, { names: listOf(result[key]) })}
      </Text>
    )
  return (
    <>
      <Alert
        color={bad ? 'orange' : 'teal'}
        title={t(imported ? 'imported' : 'willImport', { added, updated, same: validCount - added - updated, bad })}
      >
        {listed('readColumns')}
        {listed('ignoredColumns')}
        {listed('newGroups')}
      </Alert>
      {result.readdressed.length > 0 && (
        <Alert color="orange" title={t('readdressed')}>
          <ScrollArea.Autosize mah={140}>
            {result.readdressed.slice(0, shownProblems).map((change) => (
              <div key={change.row}>{t('rowChange', change)}</div>
            ))}
          </ScrollArea.Autosize>
        </Alert>
      )}
      {bad > 0 && (
        <Paper withBorder radius="md">
          <ScrollArea.Autosize mah={240}>
            <Grid
              items={messageList.slice(0, shownProblems)}
              minWidth={0}
              keyOf={({ row }) => row}
              columns={[
                { title: t('row'), width: 70, cell: ({ row }) => row },
                { title: t('column'), width: 120, cell: ({ column }) => column },
                { title: t('reason'), cell: ({ reason }) => reason },
              ]}
            />
            {bad > shownProblems && <Group p="sm">{t('moreProblems', { count: bad - shownProblems })}</Group>}
          </ScrollArea.Autosize>
        </Paper>
      )}
    </>
  )
}
