import { browserLibrary } from './browserLibrary'
import { desktop } from './desktop'
import { folderLibrary } from './folderLibrary'
import type { Library } from './library'

export const library: Library = desktop ? folderLibrary : browserLibrary
