import type { Call } from '@/call/call'
import { promptDialog } from '@/ui/dialogs'
import { text } from './text'

export async function claimHost(call: Call): Promise<void> {
  const key = await promptDialog({ title: text('claimHost'), label: text('hostKey') })
  if (key !== undefined) call.send('claimHost', { key })
}
