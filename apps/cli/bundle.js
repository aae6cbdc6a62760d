// Writes `main.cjs`, and the scripts that it loads as a command or a hook needs them.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleScript } from "./bundle-script.js";
import { noticesFor } from "./notices.js";

/** Stands for the hash of the scripts, until that is known. */
const UNKNOWN_ID = "@BUILD_HASH@";

/** @type {import("esbuild").BuildOptions} */
const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  logLevel: "warning",
  define: {
    BUILD_ID: JSON.stringify(UNKNOWN_ID),
    "import.meta.filename": "__filename",
    "import.meta.dirname": "__dirname",
  },
};

/** @param {string[]} files */
const exportAll = (files) => ({
  contents: files.map((file) => `export * from ${JSON.stringify(file)};`).join("\n"),
  resolveDir: ".",
});

// A hook starts for each tool call, so its script has only what judging needs.
const hook = await bundleScript(
  {
    ...shared,
    entryPoints: ["src/hooks/answer-alone.ts"],
    inject: ["src/hooks/no-jit.ts"],
    minifyIdentifiers: true,
  },
  { filter: /\/(open-for-memory|services)\.js$/, to: "command" },
);
// The tokenizer's vocabulary is as large as everything else together.
const command = await bundleScript(
  { ...shared, stdin: exportAll(["./src/run-command.ts", ...hook.omitted]) },
  { filter: /^gpt-tokenizer\//, to: "tokenizer" },
);
const tokenizer = await bundleScript({ ...shared, stdin: exportAll(command.omitted) });

const scripts = Object.entries({ hook, command, tokenizer });
const id = createHash("sha256")
  .update(scripts.map(([, { text }]) => text).join())
  .digest("hex")
  .slice(0, UNKNOWN_ID.length);

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
for (const [name, { text }] of scripts)
  writeFileSync(`dist/${name}-${id}.cjs`, text.replaceAll(UNKNOWN_ID, id));
writeFileSync("dist/NOTICES.txt", noticesFor(scripts.flatMap(([, { inputs }]) => inputs)));

/**
 * Each further file would cost a hook a few milliseconds.
 * @param {Record<string, string>} replies
 */
const writeMain = (replies) =>
  build({
    ...shared,
    entryPoints: ["src/main.ts"],
    outfile: "dist/main.cjs",
    define: {
      ...shared.define,
      BUILD_ID: JSON.stringify(id),
      FIXED_REPLIES: JSON.stringify(replies),
    },
  });

await writeMain({});
const [help = "", version = ""] = ["--help", "--version"].map((flag) =>
  execFileSync(process.execPath, ["dist/main.cjs", flag], { encoding: "utf8" }).trimEnd(),
);
await writeMain({ "--help": help, "-h": help, help, "--version": version, "-V": version });
// A build's output is the same on every machine, which a code cache is not.
for (const name of readdirSync("dist")) if (name.endsWith(".cache")) rmSync(`dist/${name}`);
