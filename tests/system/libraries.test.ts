import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { repository } from "@keelson/test-support";
import { expect, it } from "vitest";
import { blocksIn } from "./support/blocks.ts";
import { projectWith } from "./support/project.ts";
import { run } from "./support/run.ts";

const SHIPPED =
  /^(package\.json|README\.md|CHANGELOG\.md|LICENSE|policy\.schema\.json|dist\/.*\.(js|d\.ts))$/;
const FOR_MAINTAINERS = /\.test\.|(^|\/)(testing|bench|scripts)\//;

const libraries = ["packages", "apps"]
  .flatMap((group) => readdirSync(join(repository, group)).map((name) => `${group}/${name}`))
  .flatMap((folder) => {
    const { name, exports } = JSON.parse(readFileSync(join(repository, folder, "package.json")));
    return exports ? [[name, folder]] : [];
  });

it.for(libraries)(
  "%s, installed alone, runs its README's examples, has sound types, and ships only what it should",
  async ([name, folder]) => {
    const blocks = blocksIn(`${folder}/README.md`);
    const examples = blocks.flatMap((block, at) =>
      block.language === "js" && blocks[at + 1]?.language === "text"
        ? { ...block, path: `example-${at}/example.js`, printed: blocks[at + 1].code }
        : [],
    );
    expect(examples).not.toEqual([]);
    const { cwd, typeCheck } = await projectWith(
      [name],
      Object.fromEntries(examples.map(({ path, code }) => [path, code])),
    );
    // Each runs in a folder of its own, so that none finds another's database.
    for (const { path, place, printed } of examples) {
      const options = { cwd: join(cwd, dirname(path)) };
      expect(await run(process.execPath, ["example.js"], options), place).toBe(printed);
    }
    await typeCheck(...examples.map(({ path }) => path));

    const stem = name.replace("@keelson/", "keelson-");
    const vendor = join(cwd, "vendor/keelson");
    const tarball = join(
      vendor,
      readdirSync(vendor).find((file) => file.slice(0, -"-12345678.tgz".length) === stem),
    );
    await run(join(repository, "node_modules/.bin/publint"), ["--strict", tarball]);
    const files = (await run("tar", ["-tzf", tarball]))
      .trim()
      .replaceAll(/^package\//gm, "")
      .split("\n");
    expect(files).toEqual(expect.arrayContaining(["README.md", "LICENSE", "dist/index.d.ts"]));
    expect(files.filter((file) => !SHIPPED.test(file) || FOR_MAINTAINERS.test(file))).toEqual([]);
  },
);
