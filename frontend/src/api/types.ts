import type { components, paths } from './schema'

export type Schemas = components['schemas']

/** The routes, without the prefix that most of them share. */
export type Routes = { [Path in keyof paths as Path extends `/rest/v1${infer Rest}` ? Rest : Path]: paths[Path] }

/** Any one message of a socket's catalogue. */
export type Message<Catalogue> = { [Type in keyof Catalogue]: { type: Type; data: Catalogue[Type] } }[keyof Catalogue]
