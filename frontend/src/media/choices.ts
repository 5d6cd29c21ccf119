import { persist } from 'zustand/middleware'
import { createStore } from 'zustand/vanilla'

/** The devices that this browser last used. An empty id is the system's default. */
export interface Choices {
  microphone: string
  camera: string
  speaker: string
}

export const choices = createStore<Choices>()(
  persist((): Choices => ({ microphone: '', camera: '', speaker: '' }), { name: 'devices' }),
)
