import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn, repository } from "@keelson/test-support";
import { expect, it } from "vitest";

const RELEASED = readFileSync(join(repository, "tests/parity/released/0.1.0/policy.yaml"), "utf8");

function startWith(text) {
  const cli = cliIn(text === undefined ? {} : { "home/policy.yaml": text });
  const file = join(cli.cwd, "home/policy.yaml");
  async function examine() {
    const { checks } = JSON.parse((await cli.run("doctor", "--json")).stdout);
    return checks.find(({ name }) => name === "policy");
  }
  return { cli, file, examine, read: () => readFileSync(file, "utf8") };
}

it("moves the release's preset over, however it was saved, and keeps a backup", async () => {
  const saved = `\ufeff${RELEASED.replaceAll("\n", "\r\n").trimEnd()}`;
  const { cli, read, examine } = startWith(saved);
  expect(await examine()).toMatchObject({ detail: expect.stringContaining("keelson install") });
  await cli.json("install", "codex", "--dry-run");
  expect(read()).toBe(saved);

  const { backups } = await cli.json("install", "codex");
  expect(read()).toMatch(/^extends: coding$/m);
  expect(backups.map((path) => readFileSync(path, "utf8"))).toEqual([saved]);
  expect((await examine()).state).toBe("ok");
});

it("leaves an edited copy alone, and says which rules it lacks", async () => {
  const edited = RELEASED.replace("- crontab\n", "- make deploy\n");
  const { cli, read, examine } = startWith(edited);
  await cli.json("install", "codex");

  expect(read()).toBe(edited);
  expect(await examine()).toMatchObject({
    state: "note",
    detail: expect.stringMatching(
      /today's rules: unlisted: infer; .*shell\.effects for Bash.*entries for .*"extends: coding"/,
    ),
  });
});

it("finds nothing lacking in a copy of today's preset, or in a policy of the user's own", async () => {
  const { cli, file, examine } = startWith("version: 1\ntools:\n  Bash: { effect: exec }\n");
  expect((await examine()).state).toBe("ok");

  writeFileSync(file, (await cli.run("policy", "preset", "coding")).stdout);
  expect((await examine()).state).toBe("ok");
});

it("gives hooks this build's preset, whatever an earlier build has cached", async () => {
  const { cli, file } = startWith();
  await cli.json("policy", "init", "--from", "coding");
  const call = { tool_name: "Bash", tool_input: { command: "ssh live" } };
  const payload = { hook_event_name: "PreToolUse", session_id: "s", cwd: cli.cwd, ...call };
  const judge = async () => (await cli.hook("claude-code", payload)).stdout;
  function ageCache() {
    const folder = join(cli.cwd, "home/last-good");
    const path = join(folder, readdirSync(folder)[0]);
    const kept = JSON.parse(readFileSync(path, "utf8"));
    writeFileSync(path, JSON.stringify({ ...kept, inherited: {}, by: "an earlier build" }));
  }

  for (const change of [() => {}, () => {}, ageCache]) {
    change();
    expect(await judge()).toMatch(/"ask".*it is ssh/);
  }
  ageCache();
  writeFileSync(file, "extends: codng\n");
  expect(await judge()).toMatch(/last good policy.*"ask".*it is ssh/);
});
