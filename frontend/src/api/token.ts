const key = 'accessToken'

export const token = {
  get: (): string => localStorage.getItem(key) ?? '',
  set: (value: string): void => localStorage.setItem(key, value),
  clear: (): void => localStorage.removeItem(key),
}
