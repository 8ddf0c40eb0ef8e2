// A file appears whole or not at all: it is written under a hidden name beside its place, and then takes its own.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { onFile } from "./files.js";

/** Call `finish` to put it in place, and `discard` in any case. Its folder must exist. */
export class FileDraft {
  private readonly target: string;
  /** None where the target cannot be replaced, and so is written as it is. */
  private readonly partial?: string;
  private descriptor?: number;

  constructor(private readonly path: string) {
    const old = onFile(path, () => fs.statSync(path, { throwIfNoEntry: false }));
    const inPlace = old && !(old.isFile() && isReplaceable(path));
    this.target = inPlace ? path : behindLinks(path);
    this.partial = inPlace ? undefined : join(dirname(this.target), `.${randomUUID()}.part`);
    this.descriptor = onFile(path, () => fs.openSync(this.partial ?? path, "w", old?.mode));
    if (old && this.partial) onFile(path, () => fs.chmodSync(this.partial as string, old.mode));
  }

  write(text: string | Uint8Array): void {
    onFile(this.path, () => fs.writeFileSync(this.descriptor as number, text));
  }

  finish(): void {
    const { partial, target } = this;
    onFile(this.path, () => {
      this.close();
      try {
        if (partial) fs.renameSync(partial, target);
      } catch (error) {
        // A file that is mounted into a container cannot be replaced.
        if ((error as NodeJS.ErrnoException).code !== "EBUSY") throw error;
        fs.copyFileSync(partial as string, target);
      }
    });
  }

  /** The same, but false where the name is taken, which is then left as it is. */
  finishIfNew(): boolean {
    try {
      this.close();
      fs.linkSync(this.partial ?? this.target, this.target);
      return true;
    } catch {
      // Some file systems have no hard links.
      if (fs.existsSync(this.target)) return false;
      this.finish();
      return true;
    }
  }

  discard(): void {
    this.close();
    if (this.partial) fs.rmSync(this.partial, { force: true });
  }

  private close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** `/dev/stdout` may lead to a file that the shell holds open. */
function isReplaceable(file: string): boolean {
  try {
    for (const path of [file, dirname(behindLinks(file))]) fs.accessSync(path, fs.constants.W_OK);
    return !/^\/(dev\/(std|fd\/)|proc\/)/.test(resolve(file));
  } catch {
    return false;
  }
}

/** Also where a link's file is yet to be made. */
function behindLinks(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return behindLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}
