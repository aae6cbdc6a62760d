// Installs libraries from this clone into the npm project in the current folder: `node add.js memory checkpoint`.
// Each goes in as a tarball, with the others that it needs, so the project works without the clone and asks no registry for them.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { ensureBuilt } from "./setup/ensure.js";
import { root } from "./setup/run.js";
import { step } from "./setup/step.js";
import { manifestOf, published } from "./setup/workspace.js";

const VENDOR = "vendor/keelson";
const project = process.cwd();
const libraries = new Map(
  published()
    .filter(({ manifest }) => manifest.exports)
    .map((one) => [one.manifest.name, one]),
);

const asked = process.argv.slice(2).map((name) => name.replace(/^(@keelson\/)?/, "@keelson/"));
if (asked.length === 0 || asked.some((name) => !libraries.has(name)))
  refuse(`Name one or more of: ${[...libraries.keys()].join(", ").replaceAll("@keelson/", "")}.`);
if (!existsSync("package.json") || !relative(root, project).startsWith(".."))
  refuse("Run this in your own project, beside its package.json. To start one: npm init -y");
for (const lockfile of ["pnpm-lock.yaml", "yarn.lock", "bun.lock"]) {
  if (existsSync(lockfile)) refuse(`This installs with npm, and the project has a ${lockfile}.`);
}

// Those that it has already are renewed, so that all are of one build.
const had = Object.keys(manifestOf(project).dependencies ?? {});
const names = new Set([...asked, ...had.filter((name) => libraries.has(name))]);
for (const name of names) {
  for (const other of Object.keys(libraries.get(name)?.manifest.dependencies ?? {}))
    if (libraries.has(other)) names.add(other);
}

await ensureBuilt({ withSqlite: false });
mkdirSync(VENDOR, { recursive: true });
const filters = [...names].flatMap((name) => ["--filter", name]);
await step(
  "Packing…",
  ["pnpm", ...filters, "pack", "--out", join(project, VENDOR, "%s.tgz")],
  "Nothing was installed.",
);
const tarballs = [...names].map(namedByContent);
await step(
  "Installing (two minutes if SQLite has to be compiled)…",
  ["npm", "install", ...tarballs.map((name) => `./${VENDOR}/${name}`)],
  "Run this again once that is put right.",
  project,
);
for (const name of readdirSync(VENDOR))
  if (/^keelson-.*\.tgz$/.test(name) && !tarballs.includes(name)) rmSync(join(VENDOR, name));
console.log(`Added ${asked.join(", ")}. Commit ${VENDOR} with package.json and its lockfile.`);

/**
 * npm would take a new build under an old name for a damaged file.
 * @param {string} library
 */
function namedByContent(library) {
  const stem = library.replace("@keelson/", "keelson-");
  const packed = join(VENDOR, `${stem}.tgz`);
  const digest = createHash("sha256").update(readFileSync(packed)).digest("hex");
  const name = `${stem}-${digest.slice(0, 8)}.tgz`;
  renameSync(packed, join(VENDOR, name));
  return name;
}

/** @param {string} message */
function refuse(message) {
  console.error(message);
  process.exit(64);
}
