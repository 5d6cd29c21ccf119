import type { Handler } from '@/api/client'

interface Form {
  getInputNode(path: string): HTMLElement | null
  setFieldError(path: string, error: string): void
}

/** Shows an error that names one of the form's fields under that field. */
export function underField(form: Form): Handler {
  return ({ field, detail }) => {
    const input = field && form.getInputNode(field)
    if (!input) return false
    form.setFieldError(field, detail)
    input.focus()
    return true
  }
}
