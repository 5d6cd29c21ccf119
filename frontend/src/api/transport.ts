import { common } from '@/i18n/common'
import { currentLanguage } from '@/i18n/language'
import { syncServerTime } from './clock'
import { idleSeconds } from './idle'
import { token } from './token'
import type { Schemas } from './types'

const timeoutMs = 50_000

type Envelope = Partial<Schemas['Problem']> & { result?: unknown }

/** The error that every failed request rejects with. `status` is 0 when there was no response. */
export class ApiError extends Error {
  readonly code: string
  readonly reason: string
  readonly field: string
  /** The message without the field's name, to show under that field. */
  readonly detail: string

  constructor(
    message: string,
    readonly status = 0,
    envelope: Envelope = {},
  ) {
    super(message)
    this.code = envelope.code ?? ''
    this.reason = envelope.reason ?? ''
    this.field = envelope.field ?? ''
    this.detail = envelope.errorMessage || message
  }
}

/** Returns an error's message in the form that suits showing it under a form field. */
export const detailOf = (error: Error): string => (error instanceof ApiError ? error.detail : error.message)

/** Returns the server's machine-readable reason for an error, or an empty string. */
export const reasonOf = (error: unknown): string => (error instanceof ApiError ? error.reason : '')

export function requestHeaders(): Record<string, string> {
  const xsrf = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]*)/)?.[1]
  const sid = token.get()
  return {
    'Accept-Language': currentLanguage(),
    ...(xsrf && { 'X-XSRF-TOKEN': xsrf }),
    ...(sid && { sid, 'X-Idle-Seconds': String(idleSeconds()) }),
  }
}

/** `fetch` with our headers and timeout. It resolves only for a success. */
export async function apiFetch(request: Request): Promise<Response> {
  for (const [name, value] of Object.entries(requestHeaders())) request.headers.set(name, value)

  const controller = new AbortController()
  const abort = (message: string) => controller.abort(new ApiError(message))
  const timer = setTimeout(abort, timeoutMs, common('timeout', { ms: timeoutMs }))
  request.signal.addEventListener('abort', () => abort(common('aborted')))
  try {
    const response = await fetch(request, { signal: controller.signal })
    syncServerTime(response.headers.get('Date'))
    return await checkResponse(response)
  } catch (error) {
    if (controller.signal.aborted) throw controller.signal.reason
    throw error instanceof ApiError ? error : new ApiError(common('networkError'))
  } finally {
    clearTimeout(timer)
  }
}

export async function checkResponse(response: Response): Promise<Response> {
  const { ok, status } = response
  if (!response.headers.get('Content-Type')?.includes('json')) {
    if (ok) return response // The response is a file.
    throw new ApiError(common('failedWithStatus', { status }), status)
  }
  const envelope: Envelope = await response.clone().json()
  if (ok && (envelope.code === '00000' || !isEmpty(envelope.result))) return response
  throw new ApiError(envelope.msg || envelope.errorMessage || common('systemError'), status, envelope)
}

const isEmpty = (value: unknown) => !value || (typeof value === 'object' && Object.keys(value).length === 0)
