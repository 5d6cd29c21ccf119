import { Button } from '@mantine/core'
import { IconFingerprint } from '@tabler/icons-react'
import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { signInWithPasskey } from '@/session/passkeys'
import { AuthError } from './AuthError'
import type { CompleteSignIn } from './completeSignIn'
import { useText } from './text'

interface Props {
  completeSignIn: CompleteSignIn
  /** Set when the passkey is the second step. */
  challenge?: string
}

export function PasskeyButton({ completeSignIn, challenge }: Props): ReactNode {
  const t = useText()
  const signIn = useMutation({ mutationFn: () => signInWithPasskey(challenge), onSuccess: completeSignIn })
  return (
    <>
      <Button
        variant="default"
        leftSection={<IconFingerprint size={18} />}
        loading={signIn.isPending}
        onClick={() => signIn.mutate()}
      >
        {t('usePasskey')}
      </Button>
      <AuthError error={signIn.error} />
    </>
  )
}
