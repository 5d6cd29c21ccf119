import { Modal, type ModalProps } from '@mantine/core'
import { type ReactNode, useEffect, useState } from 'react'
import { useCommon } from '@/i18n/common'

/** A modal that is open for as long as it is mounted, so that its form starts afresh each time. */
export function Dialog(props: Omit<ModalProps, 'opened'>): ReactNode {
  const c = useCommon()
  const [opener] = useState(document.activeElement)
  useEffect(() => () => (opener instanceof HTMLElement ? opener.focus() : undefined), [opener])
  return (
    <Modal opened centered closeOnClickOutside={false} closeButtonProps={{ 'aria-label': c('close') }} {...props} />
  )
}
