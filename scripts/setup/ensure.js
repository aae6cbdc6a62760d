import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.js";
import { step } from "./step.js";

const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Installs pnpm and the dependencies, unless nothing has changed since the last time. */
export async function ensureInstalled() {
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
  await whenChanged("node_modules/.install.stamp", [root, ...inputs.map(read)], () =>
    step(
      "Installing dependencies (two minutes if SQLite has to be compiled)…",
      ["pnpm", "install", "--config.confirmModulesPurge=false"],
      advice,
    ),
  );

  // SQLite's binary fits one version of Node, and pnpm does not notice a switch.
  const abiStamp = "node_modules/.node.stamp";
  await whenChanged(abiStamp, [process.versions.modules], async () => {
    if (!existsSync(join(root, abiStamp))) return;
    await step(
      "Rebuilding SQLite for this Node…",
      ["pnpm", "rebuild", "-r", "better-sqlite3"],
      advice,
    );
  });
}

/** Builds, unless no source has changed. Asking turbo would add a second to every command. */
export async function ensureBuilt() {
  await ensureInstalled();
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
  await whenChanged(stamp, inputs, () =>
    step(
      "Building…",
      ["turbo", "run", "build", "--output-logs=errors-only"],
      "The errors are above.",
    ),
  );
}

function requireNode() {
  const needed = manifest.engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(needed, "en", { numeric: true }) >= 0) return;
  console.error(`Keelson needs Node ${needed} or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

/** @param {string} file */
const read = (file) => readFileSync(join(root, file), "utf8");

const workspaces = () =>
  ["packages", "apps", "tests"]
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(group, name)))
    .filter((folder) => existsSync(join(root, folder, "package.json")));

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
