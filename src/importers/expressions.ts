// Pieces of JMESPath, for the responses that an import writes.

/** A field's name, in quotes where it needs them. */
export function identifier(name: string): string {
  return /^(?!(true|false|null|let|in)$)[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
}

export function inputField(name: string): string {
  return `input.${identifier(name)}`;
}
