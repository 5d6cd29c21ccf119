interface Piece {
  at: number
  text: string
  link: boolean
}

// ASCII only, since Chinese text follows a link with no space; and not a sentence's last mark.
const link = /(https?:\/\/[\w\-.~:/?#[\]@!$&*+,;=%]*[\w\-~/#=%])/

/** Splits a message into plain text and web links. Nothing else in it means anything. */
export function withLinks(message: string): Piece[] {
  return message.split(link).map((text, at) => ({ at, text, link: at % 2 === 1 }))
}

/** Enter sends, unless it confirms an input method's candidate. Safari says so only by keyCode. */
export function sends(key: Pick<KeyboardEvent, 'key' | 'shiftKey' | 'isComposing' | 'keyCode'>): boolean {
  return key.key === 'Enter' && !key.shiftKey && !key.isComposing && key.keyCode !== 229
}
