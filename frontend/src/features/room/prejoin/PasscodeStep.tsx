import { Button } from '@mantine/core'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { useSearchParams } from 'react-router'
import { detailOf } from '@/api/client'
import { previewMeeting } from '@/call/preview'
import { useCommon } from '@/i18n/common'
import { PublicPage, Surface } from '@/session/PublicPage'
import { Form } from '@/ui/forms/Form'
import { useText } from '../text'
import { MeetingHeading } from './MeetingHeading'
import { PasscodeField } from './PasscodeField'

/**
 * Asks a webinar viewer for the passcode first, because only then does the server say whether they must register. The
 * passcode is put into the URL, as if the link had carried it.
 */
export function PasscodeStep({ number, emailProof }: { number: string; emailProof?: string }): ReactNode {
  const t = useText()
  const c = useCommon()
  const [, setQuery] = useSearchParams()
  const [passcode, setPasscode] = useState('')
  const { mutate, error, isPending } = useMutation({
    mutationFn: async () => {
      if ((await previewMeeting({ number, passcode, emailProof })).passcodeNeeded)
        throw new Error(t('passcodeRequired'))
    },
    onSuccess: () => setQuery({ pwd: passcode }, { replace: true }),
  })
  return (
    <PublicPage>
      <Surface width={420}>
        <Form onSubmit={() => mutate()}>
          <MeetingHeading meeting={{ number, topic: '', hostName: '' }} order={1} />
          <PasscodeField
            autoFocus
            error={error && detailOf(error)}
            value={passcode}
            onChange={(event) => setPasscode(event.currentTarget.value)}
          />
          <Button type="submit" size="md" loading={isPending}>
            {c('next')}
          </Button>
        </Form>
      </Surface>
    </PublicPage>
  )
}
