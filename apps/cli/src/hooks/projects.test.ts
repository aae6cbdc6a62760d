import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn, tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";

it("tells the user of a .keelson-project that asks for a project in use, until a person answers", async () => {
  const cli = cliIn({ ".git/HEAD": "", "pad/.git/HEAD": "", "pad/.keelson-project": "shop" });
  await cli.json("remember", "We buy Initech in March.", "--project", "shop");
  const cwd = join(cli.cwd, "pad");
  const start = async () =>
    (await cli.hook("claude-code", { hook_event_name: "SessionStart", session_id: "s", cwd }))
      .stdout;
  const link = ["project", "link", "shop", "--folder", "pad"];

  expect(await cli.run(...link)).toMatchObject({
    stderr: expect.stringContaining("needs a person"),
  });
  expect(JSON.parse(await start())).toEqual({
    systemMessage: expect.stringContaining("To agree, run: keelson project link shop."),
  });

  const { key } = await cli.json("key", "create", "me", "--profile", "owner");
  const person = cliIn({}, { KEELSON_HOME: join(cli.cwd, "home"), KEELSON_KEY: key });
  await person.json("project", "link", "shop", "--folder", cwd);
  expect(await start()).toMatch(/^(?!.*systemMessage).*Initech/s);
  expect((await cli.run("projects")).stdout).toBe(`shop  ${cwd}\n`);
});

it("runs git for a checkout's first hook only, and never for an excluded one", async () => {
  const bin = tempFolder({ git: '#!/bin/sh\necho "$*" >> "$0.log"\n', "git.log": "" });
  chmodSync(join(bin, "git"), 0o755);
  const config = (name) => `[remote "origin"]\nurl = git@x.com:acme/${name}\n`;
  const files = { "shop/.git/config": config("shop"), "secret/.git/config": config("secret") };
  const cli = cliIn(files, { PATH: bin });
  await cli.json("exclude", "secret");

  for (const name of ["shop", "secret", "shop", "secret"]) {
    const cwd = join(cli.cwd, name);
    await cli.hook("claude-code", { hook_event_name: "SessionStart", session_id: "s", cwd });
  }
  expect(readFileSync(join(bin, "git.log"), "utf8")).toMatch(/^.*ls-remote.*acme\/shop\n$/);
});
