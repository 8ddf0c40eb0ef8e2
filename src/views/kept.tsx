import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useReducer } from "preact/hooks";

export interface KeptState {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
}

/** The dashboard gives each page its own. A report has no script, so nothing is ever kept there. */
export const Kept = createContext<KeptState>(new Map());

/**
 * As `useState`, but the value outlives its component, a reload, and leaving the page and coming Back.
 * `key` names it within the page. The value must be JSON, and `undefined` brings `initial` back.
 */
export function useKept<T>(key: string, initial: T): [T, (value: T | undefined) => void] {
  const kept = useContext(Kept);
  const [, redraw] = useReducer<number, void>((drawn) => drawn + 1, 0);
  const keep = (value: T | undefined): void => {
    kept.set(key, value);
    redraw();
  };
  return [(kept.get(key) as T | undefined) ?? initial, keep];
}

interface FoldProps {
  /** Its key for `useKept`. */
  name: string;
  /** Until a person opens or closes it. */
  open?: boolean;
  class?: string;
  children: ComponentChildren;
}

/** A `<details>` that stays as it was left. */
export function Fold({ name, open: atFirst = false, ...rest }: FoldProps): VNode {
  const [open, setOpen] = useKept(`open ${name}`, atFirst);
  return <details {...rest} open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)} />;
}
