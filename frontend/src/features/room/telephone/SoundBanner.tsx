import { Button } from '@mantine/core'
import { IconPhoneCall } from '@tabler/icons-react'
import type { UseMutationResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi } from '@/api/client'
import { useSave } from '@/session/useSave'
import { useSeatAuth } from '../context'
import { Banner } from '../notices/Banner'
import { useText } from './text'
import { useTelephone } from './useTelephone'

export function useHangUp(): UseMutationResult<unknown, Error, string> {
  const { path, header } = useSeatAuth()
  return useSave(
    (id: string) => callApi(api.DELETE('/rooms/{number}/calls/{id}', { params: { path: { ...path, id }, header } })),
    { successMessage: '' },
  )
}

/** Says why this device is silent, for a user whose sound is on a telephone. */
export function SoundBanner(): ReactNode {
  const t = useText()
  const call = useTelephone().data?.calls.find(({ me, state }) => me && state === 'connected')
  const hangUp = useHangUp()
  return (
    <Banner icon={<IconPhoneCall size={18} style={{ flex: 'none' }} />} text={t('soundOnTelephone')}>
      {call && (
        <Button size="xs" variant="default" loading={hangUp.isPending} onClick={() => hangUp.mutate(call.id)}>
          {t('useComputer')}
        </Button>
      )}
    </Banner>
  )
}
