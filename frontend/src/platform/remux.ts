import {
  BlobSource,
  EncodedAudioPacketSource,
  EncodedPacketSink,
  EncodedVideoPacketSource,
  Input,
  Output,
  StreamTarget,
  WEBM,
  WebMOutputFormat,
} from 'mediabunny'

/** Rewrites MediaRecorder's WebM, which has neither a duration nor a seek index. Returns its length in seconds. */
export async function remux(stream: Blob, to: FileSystemWritableFileStream): Promise<number> {
  const input = new Input({ source: new BlobSource(stream), formats: [WEBM] })
  const output = new Output({ format: new WebMOutputFormat(), target: new StreamTarget(to, { chunked: true }) })
  try {
    const [video, audio] = [await input.getPrimaryVideoTrack(), await input.getPrimaryAudioTrack()]
    if (!video || !audio) throw new Error('the recording has no picture or no sound')
    const [pictures, sound] = [new EncodedVideoPacketSource('vp8'), new EncodedAudioPacketSource('opus')]
    output.addVideoTrack(pictures)
    output.addAudioTrack(sound)
    await output.start()

    const videoConfig = { decoderConfig: (await video.getDecoderConfig()) ?? undefined }
    const audioConfig = { decoderConfig: (await audio.getDecoderConfig()) ?? undefined }
    const sounds = new EncodedPacketSink(audio).packets()
    let [next, seconds] = [await sounds.next(), 0]
    // In step, so that neither track waits in memory for the other.
    const soundUntil = async (time: number) => {
      for (; !next.done && next.value.timestamp <= time; next = await sounds.next()) {
        seconds = Math.max(seconds, next.value.timestamp)
        await sound.add(next.value, audioConfig)
      }
    }
    for await (const packet of new EncodedPacketSink(video).packets()) {
      await soundUntil(packet.timestamp)
      await pictures.add(packet, videoConfig)
    }
    await soundUntil(Number.POSITIVE_INFINITY)
    await output.finalize()
    return seconds
  } catch (error) {
    await (output.state === 'pending' ? to.abort() : output.cancel())
    throw error
  }
}
