import { persist } from 'zustand/middleware'
import { createStore } from 'zustand/vanilla'

/** The devices that this browser last used, and how. An empty id is the system's default. */
export interface Choices {
  microphone: string
  camera: string
  speaker: string
  mirror: boolean
  joinMuted: boolean
  joinWithoutCamera: boolean
}

export const choices = createStore<Choices>()(
  persist(
    (): Choices => ({
      microphone: '',
      camera: '',
      speaker: '',
      mirror: true,
      joinMuted: false,
      joinWithoutCamera: false,
    }),
    { name: 'devices' },
  ),
)
