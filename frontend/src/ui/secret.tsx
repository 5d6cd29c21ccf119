import { Button, Code, Group, Stack, Text } from '@mantine/core'
import { common } from '@/i18n/common'
import { copy } from './clipboard'
import { openDialog } from './dialogs'
import { text } from './text'

/** Shows a secret that the server will not show again. */
export async function showSecret(title: string, about: string, secret: string): Promise<void> {
  await openDialog(title, (done) => (
    <Stack>
      <Text size="sm">
        {about} {text('shownOnce')}
      </Text>
      <Code p="sm" style={{ overflowWrap: 'anywhere', userSelect: 'all' }}>
        {secret}
      </Code>
      <Group justify="flex-end">
        <Button variant="default" data-autofocus onClick={() => copy(secret)}>
          {common('copy')}
        </Button>
        <Button onClick={() => done()}>{common('ok')}</Button>
      </Group>
    </Stack>
  ))
}
