import { browserLibrary } from './browserLibrary'
import type { Library } from './library'

export const library: Library = browserLibrary
