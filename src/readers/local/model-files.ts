import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { messageOf, UserError } from "../../core/errors.js";

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Gives the path of each file of a model: in its folder, or in our cache, to which it is fetched once. */
export function filesOf(model: string, onDownload?: (message: string) => void): (file: string) => Promise<string> {
  if (existsSync(model)) return async (file) => join(model, file);
  if (!HUB_NAME.test(model))
    throw new UserError(`--reader-model ${model} is neither a folder nor a name on the hub, such as OWNER/NAME`);
  const { HF_ENDPOINT, XDG_CACHE_HOME } = process.env;
  const folder = join(XDG_CACHE_HOME || join(homedir(), ".cache"), "toolquake", "models", model);
  return async (file) => {
    const path = join(folder, file);
    if (existsSync(path)) return path;
    onDownload?.(`fetching ${file} of ${model} into ${folder}`);
    await download(`${HF_ENDPOINT || "https://huggingface.co"}/${model}/resolve/main/${file}`, path);
    return path;
  };
}

/** A file that is there is whole. */
async function download(url: string, path: string): Promise<void> {
  const partial = `${path}.${randomUUID()}.part`;
  try {
    const { ok, status, body } = await fetch(url);
    if (!ok || !body) throw new Error(`status ${status}`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, body);
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    const cause = messageOf((error as Error).cause ?? error);
    throw new UserError(`cannot fetch ${url}: ${cause}. Check the name, or give --reader-model the model's folder`);
  }
}
