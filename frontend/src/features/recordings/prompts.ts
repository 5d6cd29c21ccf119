import { text } from '@/components/recordings/text'
import { common } from '@/i18n/common'
import { confirmDialog, promptDialog } from '@/ui/dialogs/dialogs'

/** Asks for a new name and saves it. If the name is rejected, the dialog stays open and shows why. */
export async function askToRename(topic: string, max: number, save: (name: string) => Promise<unknown>): Promise<void> {
  await promptDialog({
    title: text('rename'),
    label: text('name'),
    value: topic,
    valid: (name) => ([...name.trim()].length > max ? text('nameTooLong', { max }) : /\S/.test(name)),
    message: common('required'),
    save: async (name) => name !== topic && save(name),
  })
}

/** Asks to confirm a deletion, naming the recording and where it is stored. */
export function confirmDeletion(topic: string, location: 'cloud' | 'bin' | 'local'): Promise<boolean> {
  return confirmDialog(text('deleteRecording'), text(`delete_${location}`, { topic }), common('delete'))
}

export function confirmTranscriptDeletion(topic: string, inBin: boolean): Promise<boolean> {
  const question = text(inBin ? 'delete_transcriptInBin' : 'delete_transcript', { topic })
  return confirmDialog(text('deleteTranscript'), question, common('delete'))
}
