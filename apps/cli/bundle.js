// One bundle starts in half the time of a tree of modules. What is imported lazily stays in its own chunk.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleHook } from "./bundle-hook.js";
import { noticesFor } from "./notices.js";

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

const { script, leftOut, metafile: hook } = await bundleHook(shared);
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
    // CommonJS dependencies require Node's own modules, and one names its drafts by its own file.
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url); const __filename = import.meta.filename;',
  },
});

writeFileSync("dist/NOTICES.txt", noticesFor(Object.keys({ ...hook.inputs, ...metafile.inputs })));

/** @param {string} flag */
const replyTo = (flag) =>
  execFileSync(process.execPath, ["dist/run-command.js", flag], { encoding: "utf8" }).trimEnd();
const [help, version] = ["--help", "--version"].map(replyTo);
const replies = { "--help": help, "-h": help, help, "--version": version, "-V": version };

// Each further file would cost a hook a few milliseconds. The last line changes with any chunk, so it tells builds apart, as `readBuildId` needs.
await build({
  ...shared,
  entryPoints: ["src/main.ts"],
  outfile: "dist/main.cjs",
  format: "cjs",
  external: ["./run-command.js"],
  define: {
    ...define,
    FIXED_REPLIES: JSON.stringify(replies),
    "import.meta.filename": "__filename",
  },
  footer: {
    js: `// ${hashOf(
      Object.keys(metafile.outputs)
        .map((file) => readFileSync(file))
        .join(),
    )}`,
  },
});
