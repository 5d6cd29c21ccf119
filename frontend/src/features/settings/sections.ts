import {
  type Icon,
  IconAddressBook,
  IconAdjustments,
  IconBrandDingtalk,
  IconBrandWechat,
  IconBroadcast,
  IconCertificate,
  IconDatabaseExport,
  IconFeather,
  IconKey,
  IconLogin2,
  IconLogs,
  IconMail,
  IconMessage,
  IconMicrophone,
  IconPhone,
  IconShieldCheck,
  IconSparkles,
  IconUsersPlus,
  IconWebhook,
} from '@tabler/icons-react'
import type { Destination } from '@/ui/layout/destination'
import { fields } from './fields'
import type { Field, SectionName } from './SectionForm'
import { text } from './text'

export type Section = SectionName | 'webhooks' | 'scim' | 'backups' | 'telephone'

/** The sections of the system settings, in their groups. The menu and both searches are made from this. */
export const groups: {
  name: 'basics' | 'access' | 'platforms' | 'messages' | 'models' | 'integrations'
  sections: [Section, Icon][]
}[] = [
  {
    name: 'basics',
    sections: [
      ['general', IconAdjustments],
      ['backups', IconDatabaseExport],
    ],
  },
  {
    name: 'access',
    sections: [
      ['signIn', IconLogin2],
      ['security', IconShieldCheck],
      ['ldap', IconAddressBook],
      ['oidc', IconKey],
      ['saml', IconCertificate],
      ['scim', IconUsersPlus],
    ],
  },
  {
    name: 'platforms',
    sections: [
      ['wecom', IconBrandWechat],
      ['dingtalk', IconBrandDingtalk],
      ['feishu', IconFeather],
    ],
  },
  {
    name: 'messages',
    sections: [
      ['mail', IconMail],
      ['sms', IconMessage],
    ],
  },
  {
    name: 'models',
    sections: [
      ['speech', IconMicrophone],
      ['languageModel', IconSparkles],
    ],
  },
  {
    name: 'integrations',
    sections: [
      ['streaming', IconBroadcast],
      ['telephone', IconPhone],
      ['webhooks', IconWebhook],
      ['syslog', IconLogs],
    ],
  },
]

export const sections: Section[] = groups.flatMap((group) => group.sections.map(([name]) => name))

export const pathOf = (section: Section): string => `/systemSettings?tab=${section}`

/** Lists every section and every field in it. */
export function systemSettings(): Destination[] {
  const all = sections.flatMap((section) => {
    const [to, title] = [pathOf(section), text(`tab_${section}`)]
    const own: Field[] = section in fields ? fields[section as SectionName] : []
    return [
      { to, title, detail: text('systemSettings'), keywords: `${section} ${text(`about_${section}`)}` },
      ...own.map(({ name, label, about }) => ({
        to: `${to}&field=${name}`,
        title: text(label),
        detail: title,
        keywords: `${section} ${about ? text(about) : ''}`,
      })),
    ]
  })
  return [...all, { to: pathOf('general'), title: text('logo'), detail: text('tab_general') }]
}
