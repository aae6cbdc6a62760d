import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { cliIn, tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";

it("syncs two homes with no terminal, and says who joined, what came and what stayed", async () => {
  const [a, b, folder] = [cliIn(), cliIn(), join(tempFolder(), "shared")];
  await a.json("remember", "Never push to main.", "--type", "preference");
  await a.json("remember", "The safe is behind the clock.", "--sensitivity", "secret");
  await b.json("remember", "Backups run at night.");

  expect((await a.run("sync", folder)).stdout).toMatch(/No other laptop.*1 record marked secret/s);
  const [file] = readdirSync(join(folder, "keelson-sync"));
  expect((await b.run("sync", folder)).stdout).toMatch(
    /New laptop.*Received 1 memory.*"Never push to main."/s,
  );
  expect((await b.json("recall", "push")).results).toMatchObject([{ origin: "user" }]);

  truncateSync(join(folder, "keelson-sync", file), 100);
  expect(await b.run("sync", folder)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`${file} is cut short`),
  });
});

it("points an export that meets a store in use at sync", async () => {
  const [a, b, path] = [cliIn(), cliIn(), join(tempFolder(), "all.jsonl")];
  for (const one of [a, b]) await one.json("remember", "Backups run at night.");
  await a.json("export", path);
  expect((await b.run("import", path)).stderr).toContain("keelson sync FOLDER");
});
