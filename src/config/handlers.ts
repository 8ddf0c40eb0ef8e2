import { isAbsolute, join, relative } from "node:path";
import { handlerParts } from "../core/contract/handler.js";
import type { Contract } from "../core/contract/schema.js";
import { UserError } from "../core/errors.js";
import { existing } from "./files.js";

/** The contract with its handler's path as seen from another folder, spelled the same on every system. */
export function withHandlerSeenFrom(contract: Contract, folder: string, base = "."): Contract {
  if (contract.handler === undefined) return contract;
  const { file, name } = handlerParts(contract.handler);
  const path = relative(folder, isAbsolute(file) ? file : join(base, file)).replaceAll("\\", "/");
  return { ...contract, handler: `${path}#${name}` };
}

/** For a contract that was written in `folder`. The code is not run, so only a missing file is found here. */
export function withHandlerFound(contract: Contract, folder: string, place: () => string): Contract {
  const found = withHandlerSeenFrom(contract, ".", folder);
  try {
    if (found.handler !== undefined) existing(handlerParts(found.handler).file);
  } catch (error) {
    throw new UserError(`${place()}: ${(error as UserError).message}. A handler's path is relative to this file`);
  }
  return found;
}
