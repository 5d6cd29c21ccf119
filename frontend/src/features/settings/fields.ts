import type { Schemas } from '@/api/types'
import type { Field, SectionName, System } from './SectionForm'

const root = { name: 'rootCertificate', label: 'rootCertificate', about: 'rootCertificateAbout', as: 'lines' } as const

const withOAuth: Field['shown'] = ({ oauth }) => oauth === true
const withPassword: Field['shown'] = ({ oauth }) => oauth !== true

const byVendor: Field['shown'] = ({ vendor }) => vendor === 'aliyun' || vendor === 'tencent'
const byGateway: Field['shown'] = (values) => !byVendor(values)
const byTencent: Field['shown'] = ({ vendor }) => vendor === 'tencent'

/** The platforms have the same settings under different names. */
function platform(appId: Field['label'], withAgent: boolean): Field<keyof Schemas['PlatformApp']>[] {
  return [
    { name: 'enabled', label: 'platformEnabled' },
    { name: 'appId', label: appId },
    { name: 'secret', label: 'appSecret', as: 'secret' },
    ...(withAgent ? [{ name: 'agentId', label: 'agentId' } as const] : []),
    { name: 'enterprise', label: 'intoEnterprise', about: 'intoEnterpriseAbout' },
    { name: 'syncMinutes', label: 'syncMinutes', about: 'syncMinutesAbout' },
    { name: 'cards', label: 'cards', about: 'cardsAbout' },
    { name: 'apiUrl', label: 'otherApi', about: 'otherAddressAbout' },
    { name: 'loginUrl', label: 'otherLogin', about: 'otherAddressAbout' },
  ]
}

export const fields: { [Section in SectionName]: Field<keyof Required<System>[Section] & string>[] } = {
  general: [
    { name: 'domain', label: 'domain', about: 'domainAbout', example: 'https://meet.example.com', wide: true },
    { name: 'title', label: 'productTitle', about: 'productTitleAbout' },
    { name: 'watermarkText', label: 'watermarkText', about: 'watermarkTextAbout' },
    { name: 'watermark', label: 'watermark' },
    { name: 'settingsPanel', label: 'settingsPanel', about: 'settingsPanelAbout' },
    { name: 'auditDays', label: 'auditDays', about: 'retentionAbout' },
    { name: 'recordDays', label: 'recordDays', about: 'retentionAbout' },
  ],
  signIn: [
    { name: 'alwaysCaptcha', label: 'alwaysCaptcha', about: 'alwaysCaptchaAbout' },
    { name: 'emailCode', label: 'emailCode', about: 'emailCodeAbout' },
    { name: 'registration', label: 'registration', about: 'registrationAbout' },
    { name: 'contact', label: 'contact', about: 'contactAbout', wide: true },
  ],
  security: [
    { name: 'passwordMinLength', label: 'passwordMinLength', about: 'passwordMinLengthAbout' },
    { name: 'passwordKinds', label: 'passwordKinds', about: 'passwordKindsAbout' },
    { name: 'passwordDays', label: 'passwordDays', about: 'zeroIsNoLimit' },
    { name: 'passwordWarningDays', label: 'passwordWarningDays' },
    { name: 'passwordHistory', label: 'passwordHistory', about: 'passwordHistoryAbout' },
    { name: 'refuseCommonPasswords', label: 'refuseCommonPasswords', about: 'refuseCommonPasswordsAbout' },
    { name: 'idleMinutes', label: 'idleMinutes', about: 'idleMinutesAbout' },
    { name: 'sessionHours', label: 'sessionHours', about: 'sessionHoursAbout' },
    { name: 'maxSessions', label: 'maxSessions', about: 'maxSessionsAbout' },
    { name: 'dormantDays', label: 'dormantDays', about: 'dormantDaysAbout' },
    { name: 'signInNotice', label: 'signInNotice', about: 'signInNoticeAbout' },
    { name: 'twoStepAdmins', label: 'twoStepAdmins', about: 'twoStepAbout' },
    { name: 'twoStepGroupAdmins', label: 'twoStepGroupAdmins' },
    { name: 'twoStepAuditors', label: 'twoStepAuditors' },
    { name: 'twoStepMembers', label: 'twoStepMembers' },
    { name: 'adminNetworks', label: 'adminNetworks', about: 'adminNetworksAbout', example: '10.0.0.0/8', as: 'lines' },
  ],
  mail: [
    { name: 'host', label: 'smtpHost', about: 'emptyIsOff', example: 'smtp.example.com' },
    { name: 'port', label: 'port' },
    {
      name: 'security',
      label: 'security',
      as: { choices: { starttls: 'startTls', tls: 'implicitTls', none: 'noTls' } },
    },
    { name: 'from', label: 'from', example: 'meet@example.com' },
    { name: 'oauth', label: 'oauth', about: 'oauthAbout' },
    { name: 'username', label: 'username', shown: withPassword },
    { name: 'password', label: 'smtpPassword', as: 'secret', shown: withPassword },
    {
      name: 'tokenUrl',
      label: 'tokenUrl',
      about: 'tokenUrlAbout',
      wide: true,
      shown: withOAuth,
    },
    { name: 'clientId', label: 'clientId', shown: withOAuth },
    { name: 'password', label: 'clientSecret', as: 'secret', shown: withOAuth },
    { name: 'username', label: 'mailbox', about: 'mailboxAbout', shown: withOAuth },
    { name: 'scope', label: 'scope', about: 'scopeAbout', shown: withOAuth },
    root,
  ],
  sms: [
    {
      name: 'vendor',
      label: 'vendor',
      wide: true,
      as: { choices: { gateway: 'anyGateway', aliyun: 'aliyun', tencent: 'tencent' } },
    },
    { name: 'accessKey', label: 'accessKey', shown: byVendor },
    { name: 'secret', label: 'accessSecret', as: 'secret', shown: byVendor },
    { name: 'signName', label: 'signName', shown: byVendor },
    { name: 'template', label: 'smsTemplate', about: 'smsTemplateAbout', shown: byVendor },
    { name: 'sdkAppId', label: 'sdkAppId', shown: byTencent },
    { name: 'region', label: 'region', example: 'ap-guangzhou', shown: byTencent },
    { name: 'endpoint', label: 'otherApi', about: 'otherAddressAbout', shown: byVendor },
    {
      name: 'url',
      label: 'gatewayUrl',
      shown: byGateway,
      about: 'emptyIsOff',
      example: 'https://sms.example.com/send',
      wide: true,
    },
    {
      name: 'headers',
      label: 'headers',
      shown: byGateway,
      about: 'headersAbout',
      example: 'Authorization: Bearer {secret}',
      as: 'lines',
    },
    {
      name: 'body',
      label: 'body',
      shown: byGateway,
      about: 'bodyAbout',
      example: '{"to": "{phone}", "text": "{message}"}',
      as: 'lines',
    },
    { name: 'secret', label: 'secret', shown: byGateway, about: 'secretAbout', as: 'secret' },
    { name: 'success', label: 'success', shown: byGateway, about: 'successAbout' },
  ],
  ldap: [
    { name: 'enabled', label: 'ldapEnabled' },
    { name: 'url', label: 'ldapUrl', example: 'ldaps://ldap.example.com' },
    { name: 'baseDn', label: 'baseDn', example: 'dc=example,dc=com' },
    { name: 'startTls', label: 'ldapStartTls' },
    { name: 'bindDn', label: 'bindDn', example: 'cn=reader,dc=example,dc=com' },
    { name: 'bindPassword', label: 'bindPassword', as: 'secret' },
    { name: 'filter', label: 'filter', about: 'filterAbout', wide: true },
    { name: 'loginAttribute', label: 'loginAttribute', about: 'loginAttributeAbout' },
    { name: 'nameAttribute', label: 'nameAttribute' },
    { name: 'emailAttribute', label: 'emailAttribute' },
    { name: 'phoneAttribute', label: 'phoneAttribute' },
    { name: 'groupAttribute', label: 'groupAttribute', example: 'department' },
    { name: 'titleAttribute', label: 'titleAttribute', example: 'title' },
    { name: 'numberAttribute', label: 'numberAttribute', example: 'employeeNumber' },
    { name: 'syncMinutes', label: 'syncMinutes', about: 'syncMinutesAbout' },
    { name: 'units', label: 'units', about: 'unitsAbout' },
    root,
  ],
  oidc: [
    { name: 'enabled', label: 'oidcEnabled' },
    { name: 'issuer', label: 'issuer', about: 'issuerAbout', example: 'https://id.example.com', wide: true },
    { name: 'clientId', label: 'clientId' },
    { name: 'clientSecret', label: 'clientSecret', as: 'secret' },
    { name: 'createUsers', label: 'createUsers', about: 'createUsersAbout' },
    { name: 'trustEmail', label: 'trustEmail', about: 'trustEmailAbout' },
  ],
  saml: [
    { name: 'enabled', label: 'samlEnabled' },
    { name: 'metadataUrl', label: 'metadataUrl', example: 'https://id.example.com/metadata.xml', wide: true },
    { name: 'metadata', label: 'metadata', about: 'metadataAbout', as: 'lines' },
    { name: 'emailAttribute', label: 'emailAttribute', about: 'usualAttributes' },
    { name: 'nameAttribute', label: 'nameAttribute', about: 'usualAttributes' },
    { name: 'createUsers', label: 'createUsers', about: 'createUsersAbout' },
  ],
  wecom: platform('corpId', true),
  dingtalk: platform('dingTalkId', true),
  feishu: platform('feishuId', false),
  speech: [
    { name: 'url', label: 'modelUrl', about: 'emptyIsOff', example: 'http://127.0.0.1:8000/v1', wide: true },
    { name: 'model', label: 'model', example: 'sensevoice' },
    { name: 'apiKey', label: 'apiKey', as: 'secret' },
    { name: 'language', label: 'spokenLanguage', about: 'spokenLanguageAbout', example: 'zh' },
    { name: 'vocabulary', label: 'vocabulary', about: 'vocabularyAbout', as: 'lines' },
    root,
  ],
  syslog: [
    { name: 'receiver', label: 'receiver', about: 'emptyIsOff', example: 'logs.example.com' },
    { name: 'port', label: 'port' },
    root,
    { name: 'clientCertificate', label: 'clientCertificate', about: 'clientCertificateAbout', as: 'lines' },
    { name: 'clientKey', label: 'clientKey', as: 'lines' },
  ],
  languageModel: [
    { name: 'url', label: 'modelUrl', about: 'emptyIsOff', example: 'http://127.0.0.1:11434/v1', wide: true },
    { name: 'model', label: 'model' },
    { name: 'apiKey', label: 'apiKey', as: 'secret' },
    { name: 'partLength', label: 'partLength', about: 'partLengthAbout' },
    { name: 'maxTokens', label: 'maxTokens', about: 'maxTokensAbout' },
    root,
  ],
}
