// Compiling would take most of a command's time, so what it runs is one script, which V8 can cache.
import { isBuiltin } from "node:module";
import { pathToFileURL } from "node:url";
import { build, transform } from "esbuild";
import { deferConstants } from "./defer-constants.js";

const SQLITE_BINARY = "better-sqlite3/build/Release/better_sqlite3.node";

/** @type {import("esbuild").Plugin} */
const trim = {
  name: "trim",
  setup(bundler) {
    // Most commands and hooks use neither, so each is set up only when one of its exports is first read.
    bundler.onResolve(
      { filter: /^(re2js|node:child_process)$/ },
      async ({ kind, namespace, path, resolveDir, pluginData }) => {
        if (pluginData || namespace === "lazy") return undefined;
        const real = await bundler.resolve(path, { kind, resolveDir, pluginData: true });
        return { path: real.path, namespace: "lazy" };
      },
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, async ({ path }) => {
      const names = JSON.stringify(
        Object.keys(await import(isBuiltin(path) ? path : pathToFileURL(path).href)),
      );
      const getter = `{ enumerable: true, get: () => require(${JSON.stringify(path)})[name] }`;
      return {
        contents: `for (const name of ${names}) Object.defineProperty(exports, name, ${getter});`,
        resolveDir: ".",
      };
    });

    // The driver is bundled too, and told where its binary is in place of searching for that. The manifests
    // therefore name its exact version.
    bundler.onLoad({ filter: /[\\/]bindings\.js$/ }, () => ({
      contents: `module.exports = () => require("${SQLITE_BINARY}");`,
    }));

    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

/**
 * Bundles a function for `load-script.ts` to call. What it imports lazily is evaluated only then, and the lazy
 * imports that match `leftOut.filter` are taken from the script `leftOut.to`. `omitted` has the files of those.
 * @param {import("esbuild").BuildOptions} options
 * @param {{ filter: RegExp, to: string }} [leftOut]
 */
export async function bundleScript({ minifyIdentifiers, ...options }, leftOut) {
  /** @type {Set<string>} */
  const omitted = new Set();
  /** @type {import("esbuild").Plugin} */
  const leaveOut = {
    name: "leave out",
    setup(bundler) {
      if (!leftOut) return;
      bundler.onResolve({ filter: leftOut.filter }, async ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        omitted.add((await bundler.resolve(path, { kind: "import-statement", resolveDir })).path);
        return { path: `script:${leftOut.to}`, external: true };
      });
    },
  };

  const { outputFiles, metafile } = await build({
    ...options,
    metafile: true,
    external: [SQLITE_BINARY, "pg-native"],
    // Its main file loads its parts in a way that no bundler can follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    define: { ...options.define, "import.meta.url": "__url" },
    // A cached script can only require.
    supported: { "dynamic-import": false },
    write: false,
    plugins: [leaveOut, trim],
  });
  const inputs = Object.keys(metafile.inputs);
  const deferred = deferConstants(outputFiles[0]?.text ?? "", inputs)
    // esbuild names each module's wrapper by its path, and V8 would make a hidden class for each of them.
    .replace(/(?<= = __(?:esm|commonJS)\(\{\n {2})"[^"\n]+"(?=\()/g, "evaluate");
  const { code } = await transform(deferred, {
    format: "cjs",
    target: options.target,
    minifyWhitespace: true,
    minifySyntax: true,
    minifyIdentifiers,
    // Node prints the whole line of an uncaught error.
    lineLimit: 200,
    legalComments: "none",
  });
  // ASCII alone is quicker to read.
  const body = code.replace(
    /[^\0-\x7f]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  // Modules are strict. The assignment shows publint that this is CommonJS, whatever words its strings have.
  const start = '"use strict"; module.exports = {};';
  const text = `(function (module, require, __filename, __dirname, __url) {${start}\n${body}})`;
  return { text, omitted: [...omitted], inputs };
}
