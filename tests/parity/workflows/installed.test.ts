import { readFileSync } from "node:fs";
import { join } from "node:path";
import { definePolicy, defineTool } from "@keelson/runtime";
import { folderOf, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { canRace, engines } from "../support/engines.ts";
import { redact, textsOf } from "../support/keelson.ts";
import { openWorkshop } from "../support/workflows.ts";

const skill = (name, description, more = "", body = `How to ${name}.`) =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n${body}\n`;
const load = (name, more) => ["keelson_skill", { name, ...more }];

/** A model that makes these calls, one a turn. */
function calling(...calls) {
  const requests = [];
  async function complete(request) {
    requests.push(request);
    const [name, given] =
      calls[request.messages.filter(({ role }) => role === "assistant").length] ?? [];
    return {
      text: "",
      cutOff: false,
      calls: name ? [{ id: `c${requests.length}`, name, arguments: JSON.stringify(given) }] : [],
    };
  }
  return { requests, model: { name: "caller", complete } };
}

describe.each(engines)("skills on $name", (engine) => {
  const library = () =>
    folderOf("skills", {
      "invoices/SKILL.md": skill(
        "invoices",
        "Write and send an invoice.",
        "allowed-tools: Note mail wipe\n",
        "Mail boss@example.com.",
      ),
      "invoices/references/terms.md": "Thirty days.",
      "gardening/SKILL.md": skill("gardening", "Prune roses.", "allowed-tools: note look\n"),
    });

  it("offers only what fits the task, by its description, and the rest on demand", async () => {
    const { model, requests } = calling(
      load("invoices"),
      load("invoices", { file: "references/terms.md" }),
      ["keelson_skill", { query: "pruning" }],
      load("nope"),
    );
    const { keelson } = await openWorkshop(engine, { model });
    await keelson.skillInstall({ path: library() });
    await keelson.reindex();
    const { calls, skills } = await keelson.run({ task: "Send the invoices for March." });

    expect(requests[0].messages[1].text).toContain("Write and send an invoice.");
    expect(JSON.stringify(requests[0])).not.toMatch(/roses|boss@/);
    expect(calls.map(({ result }) => result)).toEqual([
      "Mail boss@example.com.\n\nIts files: references/terms.md",
      "Thirty days.",
      '{"name":"gardening","description":"Prune roses."}',
      expect.stringMatching(/No skill called nope/),
    ]);
    expect(skills).toEqual(["invoices@1.0.0"]);
    expect(await textsOf(keelson, "invoice")).toEqual([]);
  });

  it("only narrows: no list lifts the policy, vouches for a value or gives back a tool", async () => {
    const { model, requests } = calling(
      ...[
        ["look", { value: 1 }],
        load("invoices"),
        ["look", { value: 1 }],
        ["wipe", {}],
        ["mail", { to: "boss@example.com" }],
      ],
      ...[load("gardening"), ["look", { value: 1 }], ["note", { text: "both list this" }]],
    );
    const { keelson, done } = await openWorkshop(engine, { model });
    await keelson.skillInstall({ path: library() });
    const { calls } = await keelson.run({ task: "Invoice the roses." });

    expect(calls.flatMap(({ verdict }) => verdict?.reason ?? [])).toEqual([
      "rule_allows",
      "not_granted",
      "rule_forbids",
      "value_untrusted",
      "not_granted",
      "rule_allows",
    ]);
    expect(requests.at(-1).tools.map(({ name }) => name)).toEqual(["note", "keelson_skill"]);
    expect(done).toEqual(["both list this"]);
  });

  it("holds a tool to the commands that its allowed-tools names", async () => {
    const lines = ["git status", "rm -r build", "git log && rm -r build"];
    const { model } = calling(load("review"), ...lines.map((command) => ["bash", { command }]));
    const ran = [];
    const bash = defineTool({
      name: "bash",
      description: "Notes a command, and runs nothing.",
      input: z.object({ command: z.string() }),
      run: ({ command }) => ran.push(command),
    });
    const policy = definePolicy({
      version: 1,
      tools: { bash: { effect: "exec", verdict: "allow" } },
    });
    const { keelson } = await openWorkshop(engine, { model, policy, tools: [bash] });
    const text = skill("review", "Review changes.", "allowed-tools: Bash(git:*)\n");
    await keelson.skillInstall({ path: folderOf("review", { "SKILL.md": text }) });
    const { calls } = await keelson.run({ task: "Review my changes." });

    expect(ran).toEqual(["git status"]);
    expect(calls.at(-1).result).toContain("it covers only bash(git:*)");
  });

  it("keeps versions, lets a project's own stand in, and moves with an export", async () => {
    const { keelson } = await openWorkshop(engine);
    const install = async (body, more) =>
      (
        await keelson.skillInstall({
          path: folderOf("tea", { "SKILL.md": skill("tea", "Brew tea.", "", body) }),
          ...more,
        })
      ).installed[0];
    const found = async (methods, project) =>
      (await methods.skillList({ query: "brewing", project })).installed.map(
        (one) => one.project ?? one.version,
      );

    expect([await install("Boil."), await install("Boil."), await install("Steep.")]).toMatchObject(
      [{ version: "1.0.0" }, { changed: false }, { version: "1.1.0" }],
    );
    await install("Ice.", { project: "bar" });
    expect((await keelson.skillShow({ name: "tea@1.0.0" })).instructions).toBe("Boil.");
    expect([await found(keelson, "bar"), await found(keelson, "home")]).toEqual([
      ["bar"],
      ["1.1.0"],
    ]);

    const path = join(tempFolder(), "all.jsonl");
    await keelson.export({ path });
    const { keelson: copy } = await openWorkshop(engine);
    await copy.import({ path });
    await keelson.skillRemove({ name: "tea" });
    expect([await found(keelson, "home"), await found(copy, "home")]).toEqual([[], ["1.1.0"]]);
    expect(await install("Steep.")).toMatchObject({ version: "1.1.0", changed: true });
  });
});

describe.each(engines)("components on $name", (engine) => {
  const policy = definePolicy({ version: 1, tools: { add: { effect: "read" } } });
  const adder = (code) =>
    folderOf("add", {
      "component.yaml":
        "name: add\ndescription: Adds.\ninput: { properties: { a: { type: number } }, required: [a] }\n",
      "index.js": `export default ({ a }) => ${code};`,
      "index.test.js":
        'import test from "node:test"; import assert from "node:assert"; import add from "./index.js"; test("adds", () => assert.equal(add({ a: 1 }), 2));',
    });
  const adding = (a) => [{ call: "add", with: { a } }];

  it("are tools only once their own tests have passed, and a version that fails replaces none", async () => {
    const { keelson, run } = await openWorkshop(engine, { policy });
    expect(await keelson.componentInstall({ path: adder("a") })).toMatchObject({
      passed: false,
      output: expect.stringContaining("not ok 1 - adds"),
    });
    expect((await run(adding(2))).error).toMatch(/no such tool/);

    expect(await keelson.componentInstall({ path: adder("a + 1") })).toMatchObject({
      passed: true,
      tests: 1,
      version: "1.0.0",
    });
    await keelson.componentInstall({ path: adder("0") });
    expect((await run(adding(2))).answer).toBe("3");
    expect((await run(adding("two"))).error).toMatch(/a must be number/);
  });

  it.runIf(canRace(engine))("are replaced and removed in every process", async () => {
    const database = await engine.place();
    const [{ keelson }, other] = [
      await openWorkshop(engine, { database }),
      await openWorkshop(engine, { database, policy }),
    ];
    for (const [code, answer] of [
      ["a + 1", "6"],
      ["a * 2", "10"],
    ]) {
      await keelson.componentInstall({ path: adder(code) });
      expect((await other.run(adding(5))).answer).toBe(answer);
    }
    for (const [code, answer] of [
      ["3 * a - 1", "14"],
      ["4 * a - 2", "18"],
    ]) {
      // Once it is erased its versions start again.
      await redact(keelson, { ids: [(await keelson.componentShow({ name: "add" })).id] });
      await keelson.componentInstall({ path: adder(code) });
      const ran = await other.run(adding(5));
      expect(ran.answer, ran.error).toBe(answer);
    }
    await keelson.componentRemove({ name: "add" });
    expect(
      await other.keelson.host.registry.call({ id: "1", name: "add", arguments: '{"a":1}' }),
    ).toMatchObject({ isError: true });
  });
});

it.each(engines)(
  "erases what is installed by its id, and frees its name, on $name",
  async (engine) => {
    const { keelson } = await openWorkshop(engine);
    const definition = {
      name: "w",
      inputs: { who: { default: "Quillon" } },
      steps: [{ sleep: 0 }],
    };
    const { id } = await keelson.workflowInstall({ definition });
    const { schedules } = await keelson.scheduleSet({
      name: "w",
      cron: "@daily",
      inputs: { who: "Quillon" },
    });
    const { installed } = await keelson.skillInstall({
      path: folderOf("tea", { "SKILL.md": skill("tea", "Brew for Quillon.") }),
    });
    await redact(keelson, { ids: [id, schedules[0].id, installed[0].id] });

    const path = join(tempFolder(), "all.jsonl");
    await keelson.export({ path });
    expect(readFileSync(path, "utf8")).not.toContain("Quillon");
    expect((await keelson.skillList({ query: "brew" })).installed).toEqual([]);
    expect((await keelson.scheduleList()).schedules.filter(({ builtIn }) => !builtIn)).toEqual([]);
    expect([
      (await keelson.workflowInstall({ definition })).version,
      (await keelson.verify()).ok,
    ]).toEqual(["1.0.0", true]);
  },
);
