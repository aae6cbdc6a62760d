import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cliIn, repository } from "@keelson/test-support";
import { expect, it } from "vitest";
import { blocksIn } from "./support/blocks.ts";
import { projectWith } from "./support/project.ts";
import { run } from "./support/run.ts";

/* The examples outside the guides and the libraries' READMEs, which have tests of their own. */

const pages = (await run("git", ["ls-files", "*.md", ":!*CHANGELOG.md"], { cwd: repository }))
  .trim()
  .split("\n");
const manual = pages.filter((page) => /^docs\/[^/]+$/.test(page));
const blocksOf = (language, among = manual) =>
  among.flatMap(blocksIn).filter((block) => block.language === language);
const read = (page) => readFileSync(join(repository, page), "utf8");
/** Its first line is a comment that names its file. */
const fileOf = ({ code }) => /^(?:#|\/\/) ([\w.]+\.\w+)\n/.exec(code)?.[1];

it("runs each program in the manual, which prints what follows it", async () => {
  const { cwd, node, inside } = await projectWith(["runtime"]);
  await inside("npm", "install", "zod");
  const programs = manual.flatMap((page) =>
    blocksIn(page).flatMap((block, at, all) =>
      block.language === "js" && !fileOf(block) ? { ...block, output: all[at + 1]?.code } : [],
    ),
  );

  expect(programs).not.toEqual([]);
  for (const { code, output, place } of programs) {
    writeFileSync(join(cwd, "example.js"), code);
    expect.soft(await node("example.js"), place).toBe(output);
  }
});

it("installs the component that the manual shows", async () => {
  const files = blocksIn("docs/skills.md").filter(fileOf);
  const cli = cliIn(Object.fromEntries(files.map((one) => [`count/${fileOf(one)}`, one.code])));
  expect(await cli.json("component", "install", "count")).toMatchObject({ passed: true });
});

const READERS = [
  [/^app:/m, "given.yaml", ["apps", "register", "given.yaml"]],
  [/^steps:/m, "given.yaml", ["workflow", "install", "given.yaml"]],
  [/^(version|tools):/m, "home/policy.yaml", ["policy", "check", "any_tool"]],
  [/./, "home/config.yaml", ["projects"]],
];

it.for(
  blocksOf("yaml")
    .filter((block) => fileOf(block) !== "component.yaml")
    .map(({ place, code }) => [place, code]),
)("reads the YAML at %s", async ([, code]) => {
  const [, file, command] = READERS.find(([mark]) => mark.test(code));
  const whole = /^tools:/m.test(code) && !/^version:/m.test(code) ? `version: 1\n${code}` : code;
  const variables = [...code.matchAll(/Env: (\w+)/g)].map(([, name]) => [name, "set"]);
  const { stderr } = await cliIn({ [file]: whole }, Object.fromEntries(variables)).run(...command);
  expect(stderr).toBe("");
});

it("names only commands and flags that exist", async () => {
  const { commands } = await cliIn().json("help", "--all");
  const flagsOf = new Map(
    commands.map(({ name, flags }) => [name, flags.flatMap((one) => one.flags.match(/--[\w-]+/g))]),
  );
  const lines = [
    ...["sh", "console"]
      .flatMap((one) => blocksOf(one, pages))
      .map(({ code }) => code.replace(/ # .*/g, "")),
    ...pages.flatMap((page) => read(page).match(/(?<=`)keelson [^`]*(?=`)/g) ?? []),
  ].flatMap((text) => text.match(/(?<=(?:^|[ (])keelson )[a-z](?:(?! -- )[^\n|&)])*/gm) ?? []);

  const unknown = lines.filter((line) => {
    const [first, second] = line.split(/\s+/);
    const isGroup = !second && commands.some(({ name }) => name.startsWith(`${first} `));
    const known = flagsOf.get(`${first} ${second}`) ?? flagsOf.get(first);
    const given = line.match(/(?<= )--[\w-]+/g) ?? [];
    if (isGroup || first === "help") return false;
    return !known || given.some((flag) => ![...known, "--json", "--help"].includes(flag));
  });
  expect(lines.length).toBeGreaterThan(100);
  expect(unknown).toEqual([]);
});

it("links only to files and headings that exist", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(
      ([link, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        const isThere =
          existsSync(join(repository, target)) &&
          (!anchor || (read(target).match(/(?<=^#+ ).*/gm) ?? []).map(anchorOf).includes(anchor));
        return isThere ? [] : `${page}: ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});
