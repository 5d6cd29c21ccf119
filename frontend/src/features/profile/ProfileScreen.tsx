import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api, callApi, handledInline } from '@/api/client'
import { serverHas } from '@/session/site'
import { Loaded } from '@/ui/layout/Loaded'
import { Page } from '@/ui/layout/Page'
import { BasicInfo } from './BasicInfo'
import { OwnData } from './data/OwnData'
import { Passkeys } from './Passkeys'
import { PersonalRoom } from './PersonalRoom'
import { Region } from './Region'
import { Security, SignedInDevices } from './Security'
import { Tokens } from './Tokens'
import { useText } from './text'

export default function ProfileScreen(): ReactNode {
  const t = useText()
  const query = useQuery({ queryKey: ['profile'], queryFn: () => callApi(api.GET('/profile'), handledInline) })
  return (
    <Page title={t('profile')} narrow>
      <BasicInfo />
      <Loaded query={query}>
        {(profile) => (
          <>
            <PersonalRoom profile={profile} />
            <Region />
            <Security profile={profile} />
            {serverHas('security') && <Passkeys hasPassword={profile.hasPassword} />}
            <SignedInDevices />
            <Tokens hasPassword={profile.hasPassword} />
            <OwnData />
          </>
        )}
      </Loaded>
    </Page>
  )
}
