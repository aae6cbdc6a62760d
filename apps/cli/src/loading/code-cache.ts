import { hash } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isPrivateFolder } from "../hooks/hook-socket.js";
import { attempt } from "./attempt.js";

/** V8's compiled code for a script. It has only the functions that had run when it was made. */
export interface CodeCache {
  /** The commands, or the kinds of hook event, that had run. */
  readonly uses: readonly string[];
  readonly data: Buffer;
}

/**
 * Reads and writes a cache of the script `file`. It is kept beside the script or, where that is read-only, in the
 * home folder. It is code, so that folder is used only while it is private to the user.
 */
export function openCodeCache(file: string, group: string, locateHome: () => string) {
  const name = `${basename(file)}.${group}.${process.versions.v8}-${process.arch}.cache`;
  const beside = join(dirname(file), name);
  const useSpare = <Result>(use: (spare: string) => Result) =>
    attempt(() => {
      const home = locateHome();
      return isPrivateFolder(home) ? use(join(home, "code-cache", name)) : undefined;
    });
  const inSpare = useSpare((spare) => (existsSync(spare) ? readCache(spare) : undefined));

  return {
    found: inSpare ?? attempt(() => readCache(beside)),

    /** Where no cache can be written, a start is only slower. */
    write(create: () => CodeCache): void {
      if (!inSpare && attempt(() => writeCache(beside, create))) return;
      useSpare((spare) => {
        mkdirSync(dirname(spare), { recursive: true, mode: 0o700 });
        writeCache(spare, create);
      });
    },
  };
}

/** Checks the cache's checksum, since V8 would run a damaged cache without noticing. */
function readCache(file: string): CodeCache | undefined {
  const bytes = readFileSync(file);
  const end = bytes.indexOf("\n");
  const [checksum, ...uses] = bytes.toString("utf8", 0, end).trimEnd().split(" ");
  const data = bytes.subarray(end + 1);
  return checksum === hash("sha1", data) ? { uses, data } : undefined;
}

function writeCache(file: string, create: () => CodeCache): true {
  accessSync(dirname(file), constants.W_OK);
  const { uses, data } = create();
  const words = [hash("sha1", data), ...uses].join(" ");
  // V8 would copy data that does not start at a multiple of 8 bytes.
  const header = `${words.padEnd(words.length | 7)}\n`;
  const draft = `${file}.${process.pid}`;
  try {
    writeFileSync(draft, Buffer.concat([Buffer.from(header), data]));
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
  removeOtherBuilds(file);
  return true;
}

/** A cache's name starts with its script's, such as `hook-BUILD.cjs`. */
function removeOtherBuilds(file: string): void {
  const [script = "", kind = ""] = /^(\w+-)\w+/.exec(basename(file)) ?? [];
  for (const name of readdirSync(dirname(file)))
    if (name.startsWith(kind) && name.includes(".cache") && !name.startsWith(script))
      rmSync(join(dirname(file), name), { force: true });
}
