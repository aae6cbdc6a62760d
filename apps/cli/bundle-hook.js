// A hook starts for each tool call, so it gets one script with only what judging needs, which V8 can cache.
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const SQLITE_BINARY = "better-sqlite3/build/Release/better_sqlite3.node";

/**
 * `leftOut` are the modules that it imports from the command's own bundle, by their names there.
 * @param {import("esbuild").BuildOptions} shared
 */
export async function bundleHook(shared) {
  /** @type {Record<string, string>} */
  const leftOut = {};
  /** @type {import("esbuild").Plugin} */
  const trim = {
    name: "trim",
    setup(hook) {
      hook.onResolve(
        { filter: /\/(open-for-memory|services)\.js$/ },
        ({ kind, path, resolveDir }) => {
          if (kind !== "dynamic-import") return undefined;
          leftOut[basename(path, ".js")] = resolve(resolveDir, path);
          return { path: `./${basename(path)}`, external: true };
        },
      );

      // Most hooks use neither, so each is set up only when one of its exports is first read.
      hook.onResolve(
        { filter: /^(yaml|re2js)$/ },
        async ({ kind, path, resolveDir, pluginData }) => {
          if (pluginData) return undefined;
          const real = await hook.resolve(path, { kind, resolveDir, pluginData: true });
          return { path: real.path, namespace: "lazy" };
        },
      );
      hook.onLoad({ filter: /./, namespace: "lazy" }, async ({ path }) => {
        const names = JSON.stringify(Object.keys(await import(pathToFileURL(path).href)));
        const getter = `{ enumerable: true, get: () => require(${JSON.stringify(path)})[name] }`;
        return {
          contents: `for (const name of ${names}) Object.defineProperty(exports, name, ${getter});`,
          resolveDir: ".",
        };
      });

      // The driver is bundled too, and told where its binary is in place of searching for that.
      hook.onLoad({ filter: /[\\/]bindings\.js$/ }, () => ({
        contents: `module.exports = () => require("${SQLITE_BINARY}");`,
      }));

      hook.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
        contents: 'export { default as en } from "./en.js";',
      }));
    },
  };

  const { outputFiles, metafile } = await build({
    ...shared,
    metafile: true,
    entryPoints: ["src/hooks/answer-alone.ts"],
    inject: ["src/hooks/no-jit.ts"],
    external: [SQLITE_BINARY, "pg-native"],
    format: "cjs",
    minify: true,
    write: false,
    plugins: [trim],
  });
  const body = (outputFiles[0]?.text ?? "")
    // A cached script cannot import, so `load-hook.ts` hands it a function that does.
    .replace(/\bimport\((?="[\w./-]+"\))/g, "importOutside(")
    // ASCII alone is quicker to read.
    .replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return { script: `(function (module, require, importOutside) {${body}})`, leftOut, metafile };
}
