import { common } from '@/i18n/common'
import { confirmDialog, promptDialog } from '@/ui/dialogs'
import { text } from './text'

export function askForName(topic: string): Promise<string | undefined> {
  return promptDialog({
    title: text('rename'),
    label: text('name'),
    value: topic,
    valid: /\S/,
    message: common('required'),
  })
}

/** Names the file and where it is. */
export function confirmDeletion(topic: string, location: 'cloud' | 'bin' | 'local'): Promise<boolean> {
  return confirmDialog(text('deleteRecording'), text(`delete_${location}`, { topic }), common('delete'))
}
