import { Avatar, Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { personColours } from './appearance/theme'

/** Returns an avatar's URL. A build can set the base with VITE_AVATAR_BASE_URL. */
export function avatarUrl(path: string): string {
  return path ? (import.meta.env.VITE_AVATAR_BASE_URL ?? '') + path : '/avatar.svg'
}

/** Returns the last two characters of a Chinese name, which are the given name, or the initials of any other. */
export function initialsOf(name: string): string {
  if (/^\+?[\d*]{7,}$/.test(name)) return '' // A telephone number has no initials.
  const words = name.match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}'’-])+/gu) ?? []
  const [first = '', ...rest] = words
  if (/\p{Script=Han}/u.test(first)) return [...first].slice(-2).join('')
  const last = rest.findLast((word) => !/\p{Script=Han}/u.test(word)) ?? ''
  return [first, last].map(([initial = '']) => initial.toUpperCase()).join('')
}

/** The colour follows from the name, so that a person has the same one in the console and in a room. */
export function colourOf(name: string): string | undefined {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 65_521, 7)
  return personColours[hash % personColours.length]
}

interface Props {
  name: string
  /** The path of the person's picture, if they have one. */
  path?: string
  size: number
}

/** A person's picture, or else their initials on their colour. A name without letters gets the built-in picture. */
export function UserAvatar({ name, path = '', size }: Props): ReactNode {
  const initials = initialsOf(name)
  return (
    <Avatar
      src={path || !initials ? avatarUrl(path) : undefined}
      alt=""
      size={size}
      variant="filled"
      color={colourOf(name)}
      aria-hidden
    >
      {/* CSS draws the initials, so that they are not copied or found as part of the name beside them. */}
      <span data-initials={initials} style={{ fontSize: size / 2.75 }} />
    </Avatar>
  )
}

/** A name with its avatar, for a table's cell. `detail` is a second line. */
export function PersonLabel({ name, path, detail }: Omit<Props, 'size'> & { detail?: string }): ReactNode {
  return (
    <Group gap="xs" wrap="nowrap" maw={300}>
      <UserAvatar name={name} path={path} size={detail === undefined ? 26 : 32} />
      <div style={{ minWidth: 0 }}>
        <Text size="sm" fw={500} truncate title={name}>
          {name}
        </Text>
        <Text size="xs" c="dimmed" fw={400} truncate>
          {detail}
        </Text>
      </div>
    </Group>
  )
}
