import { common } from '@/i18n/common'
import { toast } from './toast'

export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text)
    toast.success(common('copied'))
  } catch {
    // Plain HTTP has no clipboard API, and a browser may refuse it.
    if (copyBySelection(text)) toast.success(common('copied'))
    else toast.error(common('copyFailed'))
  }
}

function copyBySelection(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', fill)
  const copied = document.execCommand('copy')
  document.removeEventListener('copy', fill)
  return copied
}
