import { api, callApi, type ErrorHandler, handledInline } from '@/api/client'
import type { Schemas } from '@/api/types'
import { desktop } from '@/platform/desktop'
import { type Site, serverHas } from './site'
import { text } from './text'

/**
 * Whether passkeys can work on this page. A passkey belongs to a domain name, so it fails on an IP address, on another
 * name than the configured one, and through the desktop app's gateway.
 */
export function passkeysWork({ domain }: Site): boolean {
  const named = !/^[\d.]+$|:/.test(location.hostname) && (!domain || domain === location.origin)
  return serverHas('security') && !desktop && named && Boolean(window.PublicKeyCredential?.parseCreationOptionsFromJSON)
}

/** Waits for the browser's own dialog, and words its errors in the console's language. */
async function answerOf(asked: Promise<Credential | null>): Promise<unknown> {
  try {
    return ((await asked) as PublicKeyCredential).toJSON()
  } catch (error) {
    throw new Error(text((error as Error).name === 'InvalidStateError' ? 'passkeyKnown' : 'passkeyDeclined'))
  }
}

export async function addPasskey(name: string, password: string, handled: ErrorHandler): Promise<void> {
  const { key, options } = await callApi(api.POST('/profile/passkeys/begin', { body: { password } }), handled)
  const publicKey = PublicKeyCredential.parseCreationOptionsFromJSON(options as PublicKeyCredentialCreationOptionsJSON)
  const credential = await answerOf(navigator.credentials.create({ publicKey }))
  await callApi(api.POST('/profile/passkeys', { body: { key, name, credential } }), handled)
}

/** Signs in with a passkey alone, or as the second step of the sign-in that has this challenge. */
export async function signInWithPasskey(challenge?: string): Promise<Schemas['SignedInAs']> {
  const { key, options } = await callApi(api.POST('/auth/passkey/begin'), handledInline)
  const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(options as PublicKeyCredentialRequestOptionsJSON)
  const credential = await answerOf(navigator.credentials.get({ publicKey }))
  return callApi(api.POST('/auth/passkey/finish', { body: { key, credential, challenge } }), handledInline)
}
