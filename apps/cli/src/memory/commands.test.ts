import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";

it("reviews, corrects and undoes from the command line, and stores none of what it prints", async () => {
  const cli = cliIn({ ".git/HEAD": "", ".keelson-project": "\ufeffshop\r\n" });
  await cli.json(
    "remember",
    "We deploy on Tuesdays.",
    "--type",
    "decision",
    "--metadata",
    "team=web",
    "--person",
    "Kit",
  );
  const { client } = await cli.mcp();
  const { id } = (
    await client.callTool({ name: "memory_commit", arguments: { text: "We deploy on Fridays." } })
  ).structuredContent;

  expect((await cli.run("review")).stdout).toMatch(
    /Fridays.\n.*waits in project shop.*\n.*conflicts with "We deploy on Tuesdays."/,
  );
  expect(await cli.json("accept", "--all", "--conflicts", "replace")).toEqual({
    outcome: "committed",
    count: 1,
  });
  await cli.json("correct", id, "We deploy on Mondays.", "--reason", "Misheard.");
  expect((await cli.run("explain", id)).stdout).toMatch(
    /accept +owner +reviewed\n.*correct.*\(Misheard\.\)\n\nReplaced:\n.*Tuesdays/,
  );
  await cli.json("undo", id);
  await cli.json("undo", id);

  const { stdout } = await cli.run("recall", "deploy", "--metadata", "team=web", "--person", "kit");
  expect(stdout).toMatch(/^1\. decision · user .*\n +│ We deploy on Tuesdays\./);
  expect(await cli.json("capture", stdout)).toMatchObject({ duplicate: true });
});

it("exits with 1 from a rejected write, and says why", async () => {
  expect(await cliIn().run("remember", "<private>All of it.</private>")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: "keelson: All of the text is marked private, so nothing was stored.\n",
  });
});

it("watches a folder past a bad file, until it is stopped", async () => {
  const cli = cliIn({ "notes/a.md": "Ferns like sun." });
  const { output, child, ended } = cli.start("import", "notes", "--watch");
  const until = (stream, text) =>
    expect.poll(() => output[stream], { timeout: 30_000 }).toContain(text);
  await until("stderr", "Watching notes.");

  writeFileSync(join(cli.cwd, "notes/b.jsonl"), "{");
  await until("stderr", "b.jsonl:1: the JSON is cut short");
  output.stdout = "";
  writeFileSync(join(cli.cwd, "notes/a.md"), "Ferns like shade.");
  rmSync(join(cli.cwd, "notes/b.jsonl"));
  await until("stdout", "Imported 1 document");

  expect((await cli.json("recall", "ferns")).results).toMatchObject([
    { text: "Ferns like shade." },
  ]);
  child.kill("SIGINT");
  expect((await ended).code).toBe(0);
});

it("starts a home with init, and keeps a config that is there", async () => {
  const cli = cliIn({ "user/.codex/config.toml": "" });
  const { config, clients } = await cli.json("init");
  expect(clients).toEqual(["codex"]);
  expect((await cli.json("doctor")).ok).toBe(true);

  writeFileSync(config, "modle: {}");
  await cli.json("init");
  expect(await cli.run("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/config +problem .*config\.yaml:1/),
  });
});

it("reads a text from stdin for a dash, and says how an undo has left it", async () => {
  const cli = cliIn();
  const piped = cli.start("remember", "-", "--json");
  piped.child.stdin.end("We deploy on Tuesdays.\n");
  const { id } = JSON.parse((await piped.ended).stdout);

  await cli.json("correct", id, "We deploy on Fridays.");
  for (const told of [`${id} is active: We deploy on Tuesdays.`, `${id} is forgotten.`])
    expect((await cli.run("undo", id)).stdout).toContain(told);
});
