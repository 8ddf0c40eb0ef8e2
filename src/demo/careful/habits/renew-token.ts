interface ToolReader {
  read<Output>(tool: string, input: object): Promise<Output>;
}

/** Called after a 401, before any other call: a token that was refused once will be refused again. */
export async function renewToken(tools: ToolReader, _expired?: string): Promise<string | undefined> {
  return (await tools.read<{ access_token: string }>("refresh_token", {})).access_token;
}
