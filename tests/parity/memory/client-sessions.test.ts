import { readFileSync, rmSync } from "node:fs";
import { LOCAL_AGENT, OWNER } from "@keelson/core-contracts";
import { definePolicy, loadConfig, setExcluded } from "@keelson/runtime";
import { TOKEN } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { toLines, writeClaudeSession, writeCodexSession } from "../support/client-sessions.ts";
import { engines, sqlite } from "../support/engines.ts";
import { aRun, openKeelson, redact } from "../support/keelson.ts";
import { createDisk } from "../support/repositories.ts";

const FIX = {
  prompt: "Fix the refund test.",
  steps: [
    { command: "npm test", output: "1 failing", code: 1 },
    { file: "refund.js", content: "export const fee = 0;" },
    { command: "npm test", output: "4 passing" },
  ],
  reply: "The fee was wrong.",
};
const LINT = { prompt: "Now lint.", steps: [{ command: "npm run lint", output: "clean" }] };
const WRITERS = { "Claude Code": writeClaudeSession, Codex: writeCodexSession };

const policy = definePolicy({
  version: 1,
  tools: {
    Bash: { effect: "read" },
    mail: { effect: "egress", arguments: { to: { from: ["user"] } } },
  },
});

const FIXED = (edit) => [
  ...[
    "Fix the refund test.",
    "$ npm test",
    "failed 1 failing",
    edit,
    expect.stringMatching(/^gave/),
  ],
  ...["$ npm test", "gave 4 passing", "The fee was wrong."],
];
const LINTED = ["Now lint.", "$ npm run lint", "gave clean", "Done."];

async function start(engine = sqlite) {
  const disk = createDisk();
  const { workplaceOf } = await loadConfig({
    env: { KEELSON_HOME: disk.at("home") },
    withTools: false,
  });
  const { keelson } = await openKeelson(engine, { workplaceOf, policy });
  for (const path of ["shop", "secret"]) disk.init(path, "", { isEmpty: true });
  await setExcluded(disk.at("home"), disk.at("secret"), true);

  async function load(files) {
    for (const [name, lines] of Object.entries(files))
      disk.put(`in/${name}`, typeof lines === "string" ? lines : toLines(lines));
    return keelson.import({ path: disk.at("in") });
  }
  async function listEvents() {
    rmSync(disk.at("out.jsonl"), { force: true });
    await keelson.export({ path: disk.at("out.jsonl"), project: "shop" });
    const lines = readFileSync(disk.at("out.jsonl"), "utf8").trim().split("\n");
    return lines.map(JSON.parse).filter(({ stream }) => stream?.startsWith("run_"));
  }
  return {
    ...disk,
    keelson,
    load,
    listEvents,
    session: { id: "s1", cwd: disk.at("shop"), branch: "refunds" },
    listSaid: async (project = "shop") =>
      (await keelson.list({ project, kind: "message" })).items.map(({ text }) => text).reverse(),
    /** Each prompt, call, result and reply of the project's runs, in a few words. */
    async outline() {
      return (await listEvents()).flatMap(({ data: { text, proposal, result } = {} }) => {
        if (result)
          return `${result.isError ? "failed" : "gave"} ${result.text.split("\n").at(-1)}`;
        if (proposal?.name === "Bash") return `$ ${JSON.parse(proposal.arguments).command}`;
        return proposal?.name ?? text ?? [];
      });
    },
  };
}

describe.each(engines)("an imported session on $name", (engine) => {
  it.each([
    ["Claude Code", writeClaudeSession, undefined, "Write"],
    ["Codex", writeCodexSession, "scripts", "apply_patch"],
    ["Codex", writeCodexSession, "calls", "apply_patch"],
    ["Codex", writeCodexSession, "legacy", "apply_patch"],
  ])("of %s is journaled once, however it grows (%#)", async (_, write, style, edit) => {
    const { load, session, outline, listSaid, listEvents } = await start(engine);
    const grow = (...turns) => load({ "a.jsonl": write({ ...session, style }, turns).lines });

    expect((await grow(FIX)).imported).toMatchObject({ messages: 2, sessions: 1 });
    expect(await grow(FIX)).toMatchObject({ unchanged: { messages: 2, sessions: 1 } });
    await grow(FIX, LINT);

    expect(await outline()).toEqual([...FIXED(edit), ...LINTED]);
    expect(await listSaid()).toEqual([FIX.prompt, FIX.reply, LINT.prompt, "Done."]);
    const events = await listEvents();
    expect(events[1].data.metadata).toEqual({ folder: session.cwd, branch: "refunds" });
    expect(new Set(events.map(({ origin, time }) => `${origin} ${time.slice(0, 10)}`))).toEqual(
      new Set(["external 2026-05-01"]),
    );
  });

  it.each([
    ["its conversation", { conversation: "s1" }],
    ["some words", { text: "refund test" }],
  ])("does not come back once %s went", async (_, selection) => {
    const { load, session, keelson, listEvents } = await start(engine);
    await load({ "a.jsonl": writeClaudeSession(session, [FIX]).lines });
    await redact(keelson, { project: "shop", ...selection });
    await load({ "a.jsonl": writeClaudeSession(session, [FIX, LINT]).lines });

    const left = JSON.stringify(await listEvents());
    expect(left).not.toContain("refund test");
    expect(left.includes("npm run lint")).toBe("text" in selection);
    expect((await keelson.verify()).problems).toEqual([]);
  });

  it("adds no calls to messages that were stored without them, and then erased", async () => {
    const { load, session, keelson, outline } = await start(engine);
    const messages = [{ id: "s1-1", role: "user", content: FIX.prompt }];
    const { ids } = await keelson.messagesAdd({ project: "shop", conversation: "s1", messages });
    await redact(keelson, { ids });

    const { skipped } = await load({ "a.jsonl": writeClaudeSession(session, [FIX]).lines });
    expect(skipped).toEqual({ "redacted earlier": 2 });
    expect(await outline()).toEqual([]);
  });

  it.each(["no key", "a key"])("adds only the turns that hooks with %s missed", async (whose) => {
    const { load, session, keelson, outline } = await start(engine);
    const { key } = await keelson.keyCreate({ name: "hooks" });
    const caller = whose === "a key" ? await keelson.authenticate(key) : LOCAL_AGENT;
    const { lines, hooks } = writeClaudeSession(session, [FIX, LINT]);
    const place = { project: "shop", conversation: "s1" };
    const live = keelson.gate.conversation(caller, { ...place, entrance: "claude-code" });
    const { tool_use_id: id, tool_input } = hooks.at(-2);
    await live.judge({ id, name: "Bash", arguments: JSON.stringify(tool_input) });
    await keelson
      .as(caller)
      .messagesAdd({ ...place, messages: [{ role: "user", content: "Hi." }] });

    await load({ "a.jsonl": lines });
    expect(new Set(await outline())).toContain("gave 4 passing");
    expect((await outline()).filter((step) => /lint/.test(step))).toEqual(["$ npm run lint"]);
  });

  it("brings back nothing of a hooks' run that was erased", async () => {
    const { load, session, keelson, outline } = await start(engine);
    const place = { project: "shop", conversation: "s1" };
    await keelson.gate
      .conversation(LOCAL_AGENT, { ...place, entrance: "codex" })
      .hear("user", "Hi.");
    await redact(keelson, { ids: [(await keelson.runsList({ project: "shop" })).runs[0].id] });

    await load({ "a.jsonl": writeCodexSession(session, [FIX]).lines });
    expect(await outline()).toEqual([]);
  });
});

describe.each(Object.entries(WRITERS))("a session of %s", (_, write) => {
  it("is masked as a live one is, and keeps private words out", async () => {
    const { load, session, put, listEvents, listSaid } = await start();
    put("shop/.env", "SIGNING_SECRET=q7Zr4Lx9Tb2Wm8Vd\n");
    const steps = [
      { command: `curl -H 'Authorization: Bearer ${TOKEN}' localhost`, output: `Hi, ${TOKEN}.` },
      { command: "cat old/.env", output: "DB_PASS=hunter-two" },
      { command: "node log.js", output: "signed with q7Zr4Lx9Tb2Wm8Vd" },
      { file: "tags.md", content: "<private>Fenwick stays in a file." },
    ];
    const prompt = "Mail it<private> to Zorblax</private>.";
    await load({ "a.jsonl": write(session, [{ prompt, steps, reply: "Sent Zorblax." }]).lines });

    const stored = JSON.stringify([await listEvents(), await listSaid()]);
    for (const word of [TOKEN, "hunter-two", "q7Zr4", "Zorblax"])
      expect(stored).not.toContain(word);
    expect(stored).toContain("Fenwick stays in a file.");
    expect(await listSaid()).toEqual(["Mail it.", "Sent [private]."]);
  });

  it("is left out if it was held in an excluded repository", async () => {
    const { load, session, at, keelson } = await start();
    const counts = await load({ "a.jsonl": write({ ...session, cwd: at("secret") }, [FIX]).lines });
    expect([counts.imported, counts.skipped]).toEqual([{}, { "in an excluded repository": 2 }]);
    expect((await keelson.runsList({ project: "secret" })).runs).toEqual([]);
  });

  it("vouches for nothing when its conversation goes on, and is no spend", async () => {
    const { load, session, keelson } = await start();
    await load({ "a.jsonl": write(session, [{ ...LINT, prompt: "Mail kit@example.com." }]).lines });
    const options = { project: "shop", conversation: "s1", entrance: "codex" };
    const live = keelson.gate.conversation(OWNER, options);
    const judgeMail = async () =>
      (await live.judge({ id: "c", name: "mail", arguments: '{"to":"kit@example.com"}' })).proceeds;

    expect(await judgeMail()).toBe(false);
    await live.hear("user", "Mail kit@example.com.");
    expect(await judgeMail()).toBe(true);
    expect((await keelson.usage({ project: "shop", since: "2026-01-01" })).rows).toEqual([]);
  });
});

describe("a Claude Code session", () => {
  it("has its subagents' calls in their places, and none that was excluded, never ran or was Keelson's", async () => {
    const { load, session, outline, at } = await start();
    const steps = [
      { command: "first" },
      { command: "second", bySubagent: true },
      { command: "cat plans.md", cwd: at("secret") },
      { tool: "mcp__keelson__recall", output: "An erased memory." },
      { command: "refused" },
      { command: "third" },
    ];
    const { lines, subagent } = writeClaudeSession(session, [{ prompt: "Go.", steps }]);
    Object.assign(lines.at(-4).message.content[0], {
      is_error: true,
      content: "The user doesn't want to proceed with this tool use.",
    });
    await load({ "s1/subagents/agent-1.jsonl": subagent, "s1.jsonl": lines });

    expect((await outline()).filter((step) => step !== "gave ")).toEqual([
      ...["Go.", "$ first", "$ second", "$ third", "Done."],
    ]);
  });

  it("that was resumed under another id repeats none of its calls", async () => {
    const { load, session, outline } = await start();
    const { lines } = writeClaudeSession(session, [FIX, LINT]);
    const resumed = lines.map((line) => ({ ...line, sessionId: "s2" }));
    await load({ "a.jsonl": lines.slice(0, 8), "b.jsonl": resumed });
    expect((await outline()).sort()).toHaveLength([...FIXED(""), ...LINTED].length);
  });
});

describe("a Codex session", () => {
  const toLine = (type, payload) => ({ type, payload });
  const toCall = (call_id, name, given, output) => [
    toLine("response_item", {
      type: "function_call",
      call_id,
      name,
      arguments: JSON.stringify(given),
    }),
    toLine("response_item", { type: "function_call_output", call_id, output }),
  ];

  it("is read from the model's items if it has no events, less what Codex put in", async () => {
    const { load, session, listSaid } = await start();
    const say = (role, text) =>
      toLine("response_item", { type: "message", role, content: [{ type: "input_text", text }] });
    await load({
      "a.jsonl": [
        toLine("session_meta", session),
        say("user", "<environment_context>\n<shell>zsh</shell>\n</environment_context>"),
        say(
          "user",
          "# Context from my IDE setup:\n\n## Open tabs: a.js\n\n## My request for Codex:\nGo on.",
        ),
        ...[say("assistant", "Half."), say("assistant", "Done.")],
        ...[say("user", "Go on."), say("assistant", "Done.")],
      ].map((line, at) => ({ ...line, timestamp: `2026-05-01T10:00:0${at}Z` })),
    });
    expect(await listSaid()).toEqual(["Go on.", "Half.", "Done.", "Go on.", "Done."]);
  });

  it("has the commands of older versions, and those that were polled until they ended", async () => {
    const { load, session, outline } = await start();
    const wrapped = JSON.stringify({ output: "no rule", metadata: { exit_code: 2 } });
    const header = (state) => `Wall time: 1 seconds\nProcess ${state}\nOutput:\n`;
    await load({
      "a.jsonl": [
        toLine("session_meta", session),
        ...toCall("c", "shell", { command: ["bash", "-lc", "make all"] }, wrapped),
        ...toCall("c", "shell", { command: ["rg", "a b"] }, "a b c"),
        ...toCall(
          "d",
          "exec_command",
          { cmd: "go test" },
          `${header("running with session ID 7")}FA`,
        ),
        ...toCall("e", "write_stdin", { session_id: 7 }, `${header("exited with code 1")}IL`),
        ...toCall("f", "shell_command", { command: "ls" }, "exec command rejected by user"),
        ...toCall("g", "shell_command", { command: "ls", workdir: "../secret" }, "plans.md"),
      ],
    });
    expect(await outline()).toEqual([
      ...["$ make all", "failed no rule", "$ rg 'a b'", "gave a b c", "$ go test", "failed FAIL"],
    ]);
  });

  it("takes a subagent's calls but not its words, and a fork's own turns", async () => {
    const { load, session, outline, listSaid, keelson } = await start();
    const [parent, fork] = ["0199-a", "0199-b"];
    const { lines } = writeCodexSession({ ...session, id: parent }, [FIX]);
    const source = { subagent: { thread_spawn: { parent_thread_id: parent } } };
    const helper = { ...session, id: "0199-c", from: "2026-05-01T10:00:01Z", meta: { source } };
    const later = { ...session, id: fork, from: "2026-05-02", meta: { forked_from_id: parent } };
    const [meta, ...own] = writeCodexSession(later, [LINT]).lines;
    await load({
      "a.jsonl": lines,
      "b.jsonl": [meta, ...lines.map((line) => ({ ...line, timestamp: meta.timestamp })), ...own],
      "c.jsonl": writeCodexSession(helper, [{ prompt: "Look.", steps: [{ command: "ls" }] }]).lines,
    });

    expect(await listSaid()).toEqual([FIX.prompt, FIX.reply, LINT.prompt, "Done."]);
    expect((await outline()).filter((step) => step.startsWith("$")).sort()).toEqual([
      ...["$ ls", "$ npm run lint", "$ npm test", "$ npm test"],
    ]);
    const { runs } = await keelson.runsList({ project: "shop" });
    expect(runs.map(({ conversation }) => conversation).sort()).toEqual([parent, fork]);
  });

  it("adds no reply to a conversation that was erased while hooks had stored only some", async () => {
    const { load, session, keelson, listSaid } = await start();
    const messages = [
      { id: `s1/s1-turn-0/user/${FIX.prompt.length}`, role: "user", content: FIX.prompt },
    ];
    await keelson.messagesAdd({ project: "shop", conversation: "s1", messages });
    await redact(keelson, { project: "shop", conversation: "s1" });

    expect((await load({ "a.jsonl": writeCodexSession(session, [FIX]).lines })).imported).toEqual(
      {},
    );
    expect(await listSaid()).toEqual([]);
  });

  it("is followed from where it was last read, under the ids that an import gives", async () => {
    const { load, session, keelson, listSaid, put, at } = await start();
    const turns = [
      { prompt: "Ask<private> about Zorblax</private>." },
      { prompt: "Who?", reply: "Zorblax." },
    ];
    for (const count of [1, 2]) {
      put("in/a.jsonl", toLines(writeCodexSession(session, turns.slice(0, count)).lines));
      const counts = await keelson.messagesFollow({ path: at("in/a.jsonl"), project: "shop" });
      expect([counts.imported, counts.unchanged]).toEqual([{ messages: 2 }, {}]);
    }
    expect((await load({})).imported).toEqual({});
    expect(await listSaid()).toEqual(["Ask.", "Done.", "Who?", "[private]."]);
  });

  it("is found among the archived ones too, and the rest of Codex's folder stays out", async () => {
    const { load, session } = await start();
    const toRollout = (id) => writeCodexSession({ ...session, id }, [LINT]).lines;
    const counts = await load({
      "sessions/2026/05/01/rollout-a.jsonl": `${toLines(toRollout("a"))}{"timestamp":"20`,
      "sessions/2026/05/01/rollout-crashed.jsonl": "\0\0\0",
      "archived_sessions/rollout-b.jsonl": toRollout("b"),
      "history.jsonl": [{ session_id: "a", ts: 1, text: "From any repository." }],
      "memories/MEMORY.md": "From any repository.",
      "worktrees/1/other/README.md": "From another repository.",
    });
    expect(counts).toMatchObject({ imported: { messages: 4, sessions: 2 }, projects: ["shop"] });
    expect(Object.keys(counts.skipped).join()).toContain("rollout-crashed.jsonl:1");
  });
});

it("dates a recorded run by its time, unless it was stored without one", async () => {
  const { load, keelson } = await start();
  await load({ "runs.jsonl": [aRun("old", "Rain.")] });
  const dated = ["old", "new"].map((id) => ({ ...aRun(id, "Rain."), time: "2026-05-01" }));

  expect(await load({ "runs.jsonl": dated })).toMatchObject({ unchanged: { runs: 1 } });
  const { runs } = await keelson.runsList();
  expect(runs.find(({ ref }) => ref === "new").time).toBe("2026-05-01T00:00:00.000Z");
});
