/** Runs steps one after another, since a peer connection takes one negotiation at a time. */
export class Steps {
  private last = Promise.resolve()
  constructor(private readonly failed: () => void) {}

  add(step: () => Promise<void>): void {
    this.last = this.last.then(step).catch(this.failed)
  }
}
