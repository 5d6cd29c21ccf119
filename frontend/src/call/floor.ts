/** A second of speech takes the stage; a cough does not. The server holds a speaker for 0.8 s more. */
export const takeoverMs = 1000

/** Who has the stage in speaker view, and who is about to take it. */
export interface Floor {
  holder?: string
  challenger?: { id: string; since: number }
}

/** `speakers` are the others who speak now, the loudest first. Nobody is cut off while speaking. */
export function nextFloor({ holder, challenger }: Floor, speakers: string[], now: number): Floor {
  const [loudest] = speakers
  if (!loudest || (holder && speakers.includes(holder))) return { holder }
  if (!challenger || !speakers.includes(challenger.id)) return { holder, challenger: { id: loudest, since: now } }
  return now - challenger.since >= takeoverMs ? { holder: challenger.id } : { holder, challenger }
}
