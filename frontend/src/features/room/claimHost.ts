import type { Call } from '@/call/call'
import { promptDialog } from '@/ui/dialogs'
import { text } from './text'

export async function claimHost(call: Call): Promise<void> {
  const key = await promptDialog({ title: text('claimHost'), label: text('hostKey'), valid: /^\s*\S/ })
  if (key) call.send('claimHost', { key })
}
