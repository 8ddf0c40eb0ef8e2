import { UserError } from "../core/errors.js";

/** Gathers the errors of several steps, so that the user sees them all at once. */
export class Problems {
  private readonly lines = new Set<string>();

  add(message: string): void {
    for (const line of message.split("\n")) this.lines.add(line);
  }

  attempt<T>(step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.add(error.message);
      return undefined;
    }
  }

  get all(): string[] {
    return [...this.lines];
  }

  throwIfAny(): void {
    if (this.lines.size > 0) throw new UserError(this.all.join("\n"));
  }
}

/** Maps every item, and only then throws what went wrong with any. */
export function mapAll<Item, T>(items: readonly Item[], step: (item: Item) => T): T[] {
  const problems = new Problems();
  const results = items.map((item) => problems.attempt(() => step(item)));
  problems.throwIfAny();
  return results as T[];
}
