import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { repository } from "@keelson/test-support";
import { expect, it, onTestFinished } from "vitest";

const manifests = ["packages", "apps", "tests"]
  .flatMap((group) => readdirSync(join(repository, group)).map((name) => join(group, name)))
  .map((folder) => join(folder, "package.json"))
  .filter((path) => existsSync(join(repository, path)));

/** Runs the real release script, with these bumps as its only changeset, on a copy of the workspace's manifests. */
function release(bumps: Record<string, string>) {
  const copy = mkdtempSync(join(tmpdir(), "keelson-release-"));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  const shared = ["package.json", "pnpm-workspace.yaml", ".changeset/config.json", "scripts"];
  for (const path of [...shared, ...manifests])
    cpSync(join(repository, path), join(copy, path), { recursive: true });
  symlinkSync(join(repository, "node_modules"), join(copy, "node_modules"), "junction");
  const head = Object.entries(bumps).map(([name, bump]) => `"@keelson/${name}": ${bump}\n`);
  writeFileSync(join(copy, ".changeset/change.md"), `---\n${head.join("")}---\n\nA change.\n`);

  const read = (path: string) => readFileSync(join(copy, path), "utf8");
  const readVersions = (): Record<string, string> =>
    Object.fromEntries(
      ["package.json", ...manifests]
        .map((path) => JSON.parse(read(path)))
        .map(({ name, version }) => [name.replace("@keelson/", ""), version]),
    );
  const before = readVersions();
  execFileSync(process.execPath, ["scripts/version.js"], { cwd: copy, stdio: "pipe" });
  const after = readVersions();
  const released = Object.keys(after).filter((name) => after[name] !== before[name]);
  return { released: released.sort(), before, after, read };
}

// Every library depends on core-contracts, and the command bundles jobs only through the runtime.
it.each(["core-contracts", "jobs"])("releases only %s and the command for a patch", (library) => {
  const { released, after, read } = release({ [library]: "patch" });

  expect(released).toEqual(["cli", library, "keelson"].sort());
  expect(after.keelson).toBe(after.cli);
  expect(read("apps/cli/CHANGELOG.md")).toContain(`Bundles @keelson/${library}@${after[library]}.`);
});

it("releases a library's dependents when it leaves their range, and keeps the command's own bump", () => {
  const { released, before, after } = release({ jobs: "major", cli: "major" });

  expect(released).toEqual(expect.arrayContaining(["jobs", "runtime", "cli"]));
  expect(released).not.toContain("database");
  expect(after.cli).toBe(`${Number.parseInt(`${before.cli}`, 10) + 1}.0.0`);
});

it("releases no library for a change to the command alone", () => {
  const { released, read } = release({ cli: "patch" });

  expect(released).toEqual(["cli", "keelson"]);
  expect(read("apps/cli/CHANGELOG.md")).not.toContain("Bundles");
});
