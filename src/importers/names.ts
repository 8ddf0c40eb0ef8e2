import { BUILT_IN_TOOLS, TOOL_NAME } from "../core/contract/schema.js";

// Leaves room for a suffix, within a name's 128 characters and a file name's 255 bytes.
const MAX_STEM_CHARS = 120;
const MAX_STEM_BYTES = 200;
/** `state.yaml` is starting data, and Windows keeps the others for devices. */
const SPECIAL_FILE = /^(state$|(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i;

/** Hands out each name once: `search`, then `search_2`. */
class Claims {
  private readonly taken = new Set<string>();
  private readonly suffixes = new Map<string, number>();

  constructor(private readonly keyOf: (name: string) => string = (name) => name) {}

  take(name: string): boolean {
    return this.taken.size < this.taken.add(this.keyOf(name)).size;
  }

  takeLike(stem: string): string {
    for (let suffix = this.suffixes.get(stem) ?? 1; ; suffix++) {
      const name = suffix === 1 ? stem : `${stem}_${suffix}`;
      this.suffixes.set(stem, suffix);
      if (this.take(name)) return name;
    }
  }
}

export function legalLike(name: string): string {
  const joined = name.replace(/[^\p{L}\p{N}_.-]+/gu, " ").replace(/^[ .-]+/, "");
  return [...joined.trim().replaceAll(" ", "_")].slice(0, MAX_STEM_CHARS).join("") || "tool";
}

/** A name for each tool, and why it is not the one wanted. A changed name never takes another tool's own. */
export function toolNames(wanted: string[]): { name: string; why?: string }[] {
  const claims = new Claims();
  for (const name of BUILT_IN_TOOLS) claims.take(name);
  const kept = wanted.map((name) => TOOL_NAME.test(name) && claims.take(name));
  return wanted.map((name, at) => {
    if (kept[at]) return { name };
    const why = BUILT_IN_TOOLS.includes(name)
      ? "the sandbox uses that name itself"
      : TOOL_NAME.test(name)
        ? "another definition has that name"
        : "a name is 1 to 128 letters, digits, _ . or -";
    return { name: claims.takeLike(legalLike(name)), why };
  });
}

/** Equal for file names that some file system takes for the same. */
export function fileKey(name: string): string {
  return name.normalize().toUpperCase().toLowerCase();
}

export function fileNames(tools: string[]): string[] {
  const claims = new Claims(fileKey);
  return tools.map((tool) => {
    const chars = [...(SPECIAL_FILE.test(tool) ? `tool_${tool}` : tool)];
    while (Buffer.byteLength(chars.join("")) > MAX_STEM_BYTES) chars.pop();
    return `${claims.takeLike(chars.join(""))}.yaml`;
  });
}
