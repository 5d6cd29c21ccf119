import { Badge, Button } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { describeClient } from '@/components/people/userAgent'
import { useCommon } from '@/i18n/common'
import { loadMe } from '@/session/me'
import { PasswordChange } from '@/session/PasswordChange'
import { useFormat } from '@/session/time'
import { useSave } from '@/session/useSave'
import { DialogButtons } from '@/ui/dialogs/DialogButtons'
import { openDialog } from '@/ui/dialogs/dialogs'
import { Loaded } from '@/ui/layout/Loaded'
import { Panel, Row, Rows } from '@/ui/layout/Page'
import { turnOff, turnOn } from './secondFactor'
import { useText } from './text'

export function Security({ profile }: { profile: Schemas['Profile'] }): ReactNode {
  const t = useText()
  const c = useCommon()
  const { hasPassword, external, secondFactor, recoveryCodes } = profile
  const changePassword = () =>
    openDialog(t('changePassword'), (done) => (
      <PasswordChange hasPassword={hasPassword} after={() => Promise.all([done(), loadMe()])}>
        {(busy) => <DialogButtons busy={busy} onCancel={done} />}
      </PasswordChange>
    ))
  return (
    <Panel title={t('security')}>
      <Rows>
        <Row label={c('password')} description={t(external ? 'externalPassword' : 'passwordAbout')}>
          {!external && (
            <Button variant="default" size="xs" onClick={changePassword}>
              {t('changePassword')}
            </Button>
          )}
        </Row>
        <Row
          label={t('secondFactor')}
          description={secondFactor ? t('factorIsOn', { count: recoveryCodes }) : t('factorAbout')}
        >
          <Button variant="default" size="xs" onClick={() => (secondFactor ? turnOff() : turnOn(hasPassword))}>
            {t(secondFactor ? 'turnOff' : 'turnOn')}
          </Button>
        </Row>
      </Rows>
    </Panel>
  )
}

export function SignedInDevices(): ReactNode {
  const t = useText()
  const c = useCommon()
  const format = useFormat()
  const devices = useQuery({
    queryKey: ['devices'],
    queryFn: () => callApi(api.GET('/profile/devices'), handledInline),
  })
  const signOut = useSave((id: number) => callApi(api.DELETE('/profile/devices/{id}', { params: { path: { id } } })), {
    successMessage: t('deviceSignedOut'),
  })
  return (
    <Panel title={t('devices')}>
      <Loaded query={devices}>
        {(list) => (
          <Rows>
            {list.map(({ id, client, address, signedInAt, current }) => (
              <Row
                key={id}
                label={describeClient(client) || t('unknownDevice')}
                description={`${address} · ${format(signedInAt)}`}
              >
                {current ? (
                  <Badge>{t('thisDevice')}</Badge>
                ) : (
                  <Button variant="default" size="xs" onClick={() => signOut.mutate(id)}>
                    {c('signOut')}
                  </Button>
                )}
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
    </Panel>
  )
}
