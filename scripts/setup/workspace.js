import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root } from "./run.js";

/** @param {string} folder */
export const manifestOf = (folder) =>
  JSON.parse(readFileSync(resolve(root, folder, "package.json"), "utf8"));

/** The folder of each package, from the root. */
export const workspaces = () =>
  ["packages", "apps", "tests"]
    .filter((group) => existsSync(join(root, group)))
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(group, name)))
    .filter((folder) => existsSync(join(root, folder, "package.json")));

export const published = () =>
  workspaces()
    .map((folder) => ({ folder, manifest: manifestOf(folder) }))
    .filter(({ manifest }) => !manifest.private);
