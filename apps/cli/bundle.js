// One bundle starts in half the time of a tree of modules. What is imported lazily stays in its own chunk.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleHook } from "./bundle-hook.js";

/** @type {import("esbuild").BuildOptions} */
const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
  external: ["better-sqlite3", "pg-native"],
};
/** @param {string} text */
const hashOf = (text) => createHash("sha256").update(text).digest("hex").slice(0, 12);

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

const { script, leftOut } = await bundleHook(shared);
const name = `hook-${hashOf(script)}.cjs`;
const define = { HOOK_SCRIPT: JSON.stringify(name) };
writeFileSync(`dist/${name}`, script);

const { metafile } = await build({
  ...shared,
  metafile: true,
  entryPoints: { "run-command": "src/run-command.ts", ...leftOut },
  outdir: "dist",
  splitting: true,
  format: "esm",
  define,
  // Its main file loads its parts in a way that no bundler can follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  banner: {
    // CommonJS dependencies require Node's own modules.
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
});

// Each further file would cost a hook a few milliseconds. The last line changes with any chunk, so this one tells builds apart.
await build({
  ...shared,
  entryPoints: ["src/main.ts"],
  outfile: "dist/main.cjs",
  format: "cjs",
  external: ["./run-command.js"],
  define: { ...define, "import.meta.filename": "__filename" },
  footer: {
    js: `// ${hashOf(
      Object.keys(metafile.outputs)
        .map((file) => readFileSync(file))
        .join(),
    )}`,
  },
});
