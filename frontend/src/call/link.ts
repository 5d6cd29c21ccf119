import { retryDelay, Socket } from '@/api/socket'
import type { Message } from '@/api/types'
import type { Commands, Events } from './state'

interface Listener {
  /** What to open each socket with. */
  join(): Commands['join']
  message(message: Message<Events>): void
  offline(): void
}

/** The room socket. It opens again by itself until it is closed. */
export class Link {
  private socket: Socket<Commands, Events>
  private failures = 0
  private timer?: ReturnType<typeof setTimeout>

  constructor(private readonly listener: Listener) {
    this.socket = this.open()
  }

  send<Type extends keyof Commands>(type: Type, data: Commands[Type]): void {
    this.socket.send(type, data)
  }

  reopen(): void {
    this.close()
    this.listener.offline()
    this.socket = this.open()
  }

  close(): void {
    clearTimeout(this.timer)
    this.socket.close()
  }

  private open(): Socket<Commands, Events> {
    const socket = new Socket<Commands, Events>('/rest/v1/rooms/socket', {
      message: (message) => {
        this.failures = 0
        this.listener.message(message)
      },
      closed: () => {
        this.listener.offline()
        this.timer = setTimeout(
          () => {
            this.socket = this.open()
          },
          retryDelay(this.failures++),
        )
      },
    })
    socket.send('join', this.listener.join())
    return socket
  }
}
