// Applies the changesets. The root is the command as a git URL installs it, so it takes the command's version.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import getReleasePlan from "@changesets/get-release-plan";
import { root } from "./setup/run.js";
import { step } from "./setup/step.js";
import { manifestOf, published } from "./setup/workspace.js";

const CLI = "@keelson/cli";
const advice = "Nothing was committed.";

await writeCliChangeset();
await step("Applying the changesets…", ["changeset", "version"], advice);
const { version } = manifestOf("apps/cli");
await step("Versioning the root…", ["npm", "pkg", "set", `version=${version}`], advice);

/**
 * Releases the command whenever a library that it bundles is released. Changesets would not, because
 * the command has the libraries as devDependencies. A larger bump in another changeset still wins.
 */
async function writeCliChangeset() {
  const bundled = listBundledLibraries();
  const { releases } = await getReleasePlan(root);
  const versions = releases
    .filter(({ name, type }) => type !== "none" && bundled.has(name))
    .map(({ name, newVersion }) => `${name}@${newVersion}`);
  if (versions.length === 0) return;
  writeFileSync(
    join(root, ".changeset/bundled-libraries.md"),
    `---\n"${CLI}": patch\n---\n\nBundles ${versions.sort().join(", ")}.\n`,
  );
}

/** The published packages that the command imports, directly or through one another. */
function listBundledLibraries() {
  const manifests = new Map(published().map(({ manifest }) => [manifest.name, manifest]));
  const names = new Set(Object.keys(manifests.get(CLI).devDependencies));
  for (const name of names)
    for (const dependency of Object.keys(manifests.get(name)?.dependencies ?? {}))
      names.add(dependency);
  return names;
}
