/** State that changes outside the page's components, and tells them when it has. */
export class Store<State> {
  private readonly listeners = new Set<(state: State) => void>();

  constructor(public state: State) {}

  /** Returns the way to stop listening. */
  subscribe(listener: (state: State) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected update(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener(this.state);
  }
}
