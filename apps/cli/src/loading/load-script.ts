import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { getBuildId } from "./build-id.js";
import { openCodeCache } from "./code-cache.js";
import { locateHome } from "./locate-home.js";

export interface LoadedScript<Exports> {
  readonly exports: Exports;
  /** Adds the functions that have run to the cache, unless it has those of this use already. */
  keepCompiled(use: string): void;
}

/**
 * Runs one of the scripts that `bundle.js` has put in `folder`, from V8's code cache if there is one. A cache is read
 * whole, so each `group` of uses has its own.
 */
export function loadScript<Exports>(
  folder: string,
  name: string,
  group = name,
): LoadedScript<Exports> {
  const requireOutside = createRequire(join(folder, "main.cjs"));
  const filename = requireOutside.resolve(`./${name}-${getBuildId()}.cjs`);
  const cache = openCodeCache(filename, group, () => locateHome(process.env));
  const script = new Script(readFileSync(filename, "latin1"), {
    filename,
    cachedData: cache.found?.data,
  });
  const uses = script.cachedDataRejected ? [] : [...(cache.found?.uses ?? [])];

  const others = new Map<string, LoadedScript<unknown>>();
  function require(id: string): unknown {
    const [, other] = /^script:(\w+)$/.exec(id) ?? [];
    if (!other) return requireOutside(id);
    const loaded = others.get(other) ?? loadScript(folder, other, group);
    others.set(other, loaded);
    return loaded.exports;
  }
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, require, filename, folder, pathToFileURL(filename).href);

  return {
    exports: module.exports,
    keepCompiled(use) {
      for (const other of others.values()) other.keepCompiled(use);
      if (!/^[\w-]{1,40}$/.test(use) || uses.includes(use)) return;
      uses.push(use);
      cache.write(() => ({ uses, data: script.createCachedData() }));
    },
  };
}
