/** Work that must begin with a look at the store. All that is waiting by then shares the look, and one turn. */
export class Turns {
  private waiting: ((begun: Promise<unknown>) => Promise<unknown>)[] = [];
  private running = false;

  /** `begin` gives the function that ends the turn. */
  constructor(private readonly begin: () => Promise<() => void>) {}

  take<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve) => {
      this.waiting.push((begun) => {
        const done = begun.then(work);
        resolve(done);
        return done;
      });
      if (!this.running) void this.runAll();
    });
  }

  private async runAll(): Promise<void> {
    this.running = true;
    while (this.waiting.length > 0) {
      const begun = this.begin();
      const end = await begun.catch(() => {});
      await Promise.allSettled(this.waiting.splice(0).map((member) => member(begun)));
      end?.();
    }
    this.running = false;
  }
}
