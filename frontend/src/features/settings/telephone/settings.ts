import { api, callApi, type ErrorHandler } from '@/api/client'
import type { Schemas } from '@/api/types'

export type Settings = Schemas['TelephoneView']

/** Replaces the given parts of the telephone's settings. */
export function saveTelephone(body: Schemas['TelephoneChange'], handled?: ErrorHandler): Promise<Settings> {
  return callApi(api.PUT('/telephone', { body }), handled)
}
