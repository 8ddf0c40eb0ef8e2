import * as z from "zod";

type Handled = { tool_name: string; handler?: string };

/** In a file it is relative to that file, and once loaded to the working folder. */
export const handlerSchema = z
  .string()
  .regex(
    /^.+\.([cm]?[jt]s|py)#[\p{L}_$][\p{L}\p{N}_$]*$/iu,
    "must name a file and a function in it, as in ./shop.mjs#refund or ./shop.py#refund",
  );

export function handlerParts(handler: string): { file: string; name: string } {
  const at = handler.lastIndexOf("#");
  return { file: handler.slice(0, at), name: handler.slice(at + 1) };
}

/** The local files' handler for a recorded tool. It may lie in another folder by now, or on another machine. */
export function localHandler({ tool_name, handler }: Handled, local: readonly Handled[]): string | undefined {
  const own = local.flatMap((contract) => (contract.tool_name === tool_name && contract.handler) || []);
  const ending = (path = ""): string => path.replace(/.*\//, "");
  return own.find((path) => path === handler) ?? own.find((path) => ending(path) === ending(handler));
}
