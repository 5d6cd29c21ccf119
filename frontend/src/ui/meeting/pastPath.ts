/** The page that leads to the times that a meeting took place: all of them, or those of the date that starts `at`. */
export const pastPath = (meeting: number, at?: string): string =>
  `/past/${meeting}${at ? `?${new URLSearchParams({ at })}` : ''}`
