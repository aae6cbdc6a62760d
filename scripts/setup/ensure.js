import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.js";
import { step } from "./step.js";
import { manifestOf, workspaces } from "./workspace.js";

const SLOW = "(two minutes if SQLite has to be compiled)";
const manifest = manifestOf(".");

/**
 * Installs pnpm and the dependencies, unless nothing has changed since the last time.
 * Packing needs no SQLite binary, which may take minutes to compile.
 */
export async function ensureInstalled({ withSqlite = true } = {}) {
  requireNode();
  await whenChanged(".tools/pnpm.stamp", [manifest.packageManager], () => {
    const install = ["install", "--prefix", ".tools", "--no-save", "--no-package-lock"];
    return step(
      "Installing pnpm…",
      ["npm", ...install, manifest.packageManager],
      "Check your network.",
    );
  });

  const manifests = workspaces().map((folder) => join(folder, "package.json"));
  const inputs = ["package.json", "pnpm-lock.yaml", "pnpm-workspace.yaml", ...manifests];
  const advice =
    "Check your network. Where SQLite's binary cannot be downloaded it is compiled, which needs Python, make and a C++ compiler.";
  const abiStamp = "node_modules/.node.stamp";
  await whenChanged("node_modules/.install.stamp", [root, ...inputs.map(read)], () => {
    const install = ["pnpm", "install", "--config.confirmModulesPurge=false"];
    if (withSqlite) return step(`Installing dependencies ${SLOW}…`, install, advice);
    rmSync(join(root, abiStamp), { force: true });
    return step("Installing dependencies…", [...install, "--ignore-scripts"], advice);
  });
  if (!withSqlite) return;

  // SQLite's binary fits one version of Node, and pnpm does not notice a switch.
  await whenChanged(abiStamp, [process.versions.modules], () => {
    const which = existsSync(join(root, abiStamp)) ? "better-sqlite3" : "--pending";
    return step("Preparing SQLite for this Node…", ["pnpm", "rebuild", "-r", which], advice);
  });
}

/** Builds, unless no source has changed. Asking turbo would add a second to every command. */
export async function ensureBuilt({ withSqlite = true } = {}) {
  await ensureInstalled({ withSqlite });
  const built = workspaces().filter((folder) => existsSync(join(root, folder, "tsconfig.json")));
  const sources = built.flatMap((folder) => [
    ...readdirSync(join(root, folder)).map((name) => join(folder, name)),
    ...["src", "assets"]
      .map((name) => join(folder, name))
      .filter((inner) => existsSync(join(root, inner)))
      .flatMap((inner) =>
        readdirSync(join(root, inner), { recursive: true, encoding: "utf8" }).map((name) =>
          join(inner, name),
        ),
      ),
  ]);
  const inputs = ["tsconfig.base.json", "pnpm-lock.yaml", ...sources]
    .filter((file) => /(?<!\.test)\.(tsx?|js|json|yaml|css|svg)$/.test(file))
    .map((file) => `${file} ${statSync(join(root, file)).mtimeMs}`);

  const stamp = "node_modules/.build.stamp";
  if (built.some((folder) => !existsSync(join(root, folder, "dist"))))
    rmSync(join(root, stamp), { force: true });
  await whenChanged(stamp, inputs, () => {
    // What was built from a file that has since gone must not be packed.
    for (const folder of built)
      rmSync(join(root, folder, "dist"), { recursive: true, force: true });
    return step(
      "Building…",
      ["turbo", "run", "build", "--output-logs=errors-only"],
      "The errors are above.",
    );
  });
}

function requireNode() {
  const needed = manifest.engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(needed, "en", { numeric: true }) >= 0) return;
  console.error(`Keelson needs Node ${needed} or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

/** @param {string} file */
const read = (file) => readFileSync(join(root, file), "utf8");

/**
 * @param {string} stamp A file inside what `action` makes, so that deleting that also forgets it.
 * @param {string[]} inputs
 * @param {() => Promise<void>} action
 */
async function whenChanged(stamp, inputs, action) {
  const digest = createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
  if (existsSync(join(root, stamp)) && read(stamp) === digest) return;
  await action();
  writeFileSync(join(root, stamp), digest);
}
