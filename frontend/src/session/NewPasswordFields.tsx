import type { PasswordInputProps } from '@mantine/core'
import type { ReactNode } from 'react'
import { common, useCommon } from '@/i18n/common'
import { PasswordField } from '@/ui/forms/PasswordField'
import { useSite } from './site'
import { useText } from './text'

interface Props<Name> {
  /** The form must hold the confirmation in a field named `again`, validated with `sameAs`. */
  form: { getInputProps(name: Name | 'again'): PasswordInputProps }
  name: Name
  /** The first field's label, "New password" by default. */
  label?: string
}

export function sameAs<Name extends string>(
  name: Name,
): (again: string, values: Record<Name, string>) => string | null {
  return (again, values) => (again === values[name] ? null : common('passwordsDiffer'))
}

/** Describes what a new password must be like. */
export function usePasswordRule(): string {
  const t = useText()
  const { passwordMinLength: min = 8, passwordKinds: kinds = 1 } = useSite()
  return t(kinds > 1 ? 'passwordRuleWithKinds' : 'passwordRule', { min, kinds })
}

/** The fields for a new password and its confirmation. */
export function NewPasswordFields<Name extends string>({ form, name, label }: Props<Name>): ReactNode {
  const c = useCommon()
  return (
    <>
      <PasswordField
        label={label ?? c('newPassword')}
        description={usePasswordRule()}
        autoComplete="new-password"
        {...form.getInputProps(name)}
      />
      <PasswordField label={c('passwordAgain')} autoComplete="new-password" {...form.getInputProps('again')} />
    </>
  )
}
