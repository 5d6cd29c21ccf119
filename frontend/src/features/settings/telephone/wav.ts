/** The server takes prompts at this rate, in Hz. */
export const sampleRate = 16_000

/** Returns a 16-bit mono WAV file of the channels mixed together. */
export function toWav(channels: Float32Array[]): ArrayBuffer {
  const [headerBytes, length] = [44, channels[0]?.length ?? 0]
  const file = new DataView(new ArrayBuffer(headerBytes + 2 * length))
  new TextEncoder().encodeInto('RIFF    WAVEfmt                     data', new Uint8Array(file.buffer))
  const monoPcm = 1 | (1 << 16)
  const twoBytesOf16Bits = 2 | (16 << 16)
  const words = {
    4: file.byteLength - 8,
    16: 16,
    20: monoPcm,
    24: sampleRate,
    28: 2 * sampleRate,
    32: twoBytesOf16Bits,
    40: 2 * length,
  }
  for (const [at, word] of Object.entries(words)) file.setUint32(Number(at), word, true)
  for (let i = 0; i < length; i++) {
    const mixed = channels.reduce((sum, channel) => sum + (channel[i] ?? 0), 0) / channels.length
    file.setInt16(headerBytes + 2 * i, 32_767 * Math.max(-1, Math.min(1, mixed)), true)
  }
  return file.buffer
}
