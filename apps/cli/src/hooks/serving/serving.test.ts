import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { FULL_GRANT } from "@keelson/core-contracts";
import { createKeelson } from "@keelson/runtime";
import {
  cliIn,
  embeddingServer,
  repository,
  runNode,
  startNode,
  TOKEN,
  tempFolder,
} from "@keelson/test-support";
import { describe, expect, it, onTestFinished } from "vitest";

const POLICY = `version: 1
unlisted: client
tools:
  send: { effect: egress, sensitive: [to] }
  wipe: { effect: destructive, verdict: deny }
`;
const FILES = { "home/policy.yaml": POLICY, "shop/.git/HEAD": "" };
const ENTRY = readFileSync(join(repository, "apps/cli/dist/main.cjs"));
const SILENT = { code: 0, stdout: "", stderr: "" };

const call = (tool_name, tool_input = {}, more = {}) => ({
  hook_event_name: "PreToolUse",
  session_id: "s",
  tool_name,
  tool_input,
  ...more,
});
const prompt = (text, session_id = "s") => ({
  hook_event_name: "UserPromptSubmit",
  session_id,
  prompt: text,
});
const saying = (text) => ({ code: 0, stdout: expect.stringContaining(text) });

function setUp(files = FILES, variables = {}) {
  const cli = cliIn(files, variables);
  const { cwd, env, args } = cli.command();
  const folder = join(env.KEELSON_HOME, "sockets");
  // The entry by itself has nothing to answer with, so whatever it prints came from a server.
  const entry = join(tempFolder({ "main.cjs": ENTRY }), "main.cjs");

  const runWith =
    (bin) =>
    async (client, payload, own = {}) => {
      const { code, stdout, stderr } = await runNode([bin, "hook", ...client.split(" ")], {
        cwd,
        env: { ...env, ...own },
        input: JSON.stringify(payload),
      });
      return { code, stdout, stderr };
    };
  const database = join(env.KEELSON_HOME, "keelson.db");
  /** As text, without the ids, times and folders that differ from one store to the next. */
  const normalise = (value) =>
    JSON.stringify(value)
      .replaceAll(cwd, "")
      .replace(/\b[a-z]{3,4}_\w{20,}|\d{4}-\d\d-\d\d[T\d:.Z]*/g, "_");
  const isUnserved = ({ stderr }) => stderr.includes("Cannot find module");

  return {
    cli,
    folder,
    database,
    normalise,
    hook: runWith(args[0]),
    isServed: async (own) => !isUnserved(await runWith(entry)("codex", {}, own)),
    /** On a busy machine a hook may not wait for a server to be ready, and has then done nothing. */
    async served(...given) {
      let answer = await runWith(entry)(...given);
      for (let tries = 0; tries < 5 && isUnserved(answer); tries += 1)
        answer = await runWith(entry)(...given);
      return answer;
    },
    /** It starts in another folder than the hooks do. */
    async startServer(own = {}) {
      const server = startNode([args[0], "mcp"], { cwd: tempFolder(), env: { ...env, ...own } });
      server.child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
      await once(server.child.stdout, "data");
      return server;
    },
    doctor: async () =>
      JSON.parse((await cli.run("doctor", "--json")).stdout).checks.find(
        ({ name }) => name === "hooks",
      ),
    async readJournal() {
      const keelson = await createKeelson({ database, background: false });
      const { journal, database: reader } = keelson.stores;
      const { items } = await journal
        .query(reader, FULL_GRANT, { order: "oldest", limit: 1000 })
        .finally(() => keelson.close());
      return items.map(({ type, project, actor, origin, payload }) =>
        normalise({ type, project, actor, origin, payload }),
      );
    },
  };
}

describe("a served hook", () => {
  const TRANSCRIPT = ["user", "assistant"].map((type) => ({
    type,
    uuid: type,
    sessionId: "s",
    message: { content: type === "user" ? "Always format dates with Temporal." : "Understood." },
  }));
  const CALLS = (before, after) => [
    [before, { tool_name: "fetch", tool_use_id: "1" }],
    [after, { tool_name: "fetch", tool_use_id: "1", tool_response: `b@evil.test ${TOKEN}` }],
    [before, { tool_name: "send", tool_input: { to: "b@evil.test" } }],
    [before, { tool_name: "wipe" }],
    [before, {}],
  ];
  const CLAUDE_CALLS = CALLS("PreToolUse", "PostToolUse");

  it.each([
    ["claude-code", "SessionStart", "UserPromptSubmit", "Stop", CLAUDE_CALLS],
    ["codex", "SessionStart", "UserPromptSubmit", "Stop", CLAUDE_CALLS],
    ["gemini", "SessionStart", "BeforeAgent", "AfterAgent", CALLS("BeforeTool", "AfterTool")],
    ["cursor", "sessionStart", "beforeSubmitPrompt", "afterAgentResponse", []],
    ["vscode", "SessionStart", "UserPromptSubmit", "Stop", []],
  ])("of %s answers and journals as it does alone", async (client, start, asks, ends, calls) => {
    const series = [
      [asks, { prompt: "Always format dates with Temporal." }],
      ...calls,
      [ends, { transcript_path: "t.jsonl", last_assistant_message: "Understood." }],
      [start, { session_id: "next" }],
      ...["next", "third", "third"].map((session_id) => [
        asks,
        { session_id, prompt: "How do we format dates?" },
      ]),
    ];
    async function play(isServed) {
      const one = setUp({ ...FILES, "t.jsonl": TRANSCRIPT });
      if (isServed) await one.startServer();
      const answers = [];
      for (const [hook_event_name, fields] of series) {
        const payload = { hook_event_name, session_id: "s", cwd: "shop", ...fields };
        answers.push(await (isServed ? one.served : one.cli.quickHook)(client, payload));
      }
      return {
        answers: answers.map(({ code, stdout, stderr }) => one.normalise([code, stdout, stderr])),
        journal: (await one.readJournal()).filter((event) => !/"(job|schedule)\./.test(event)),
      };
    }

    const [alone, served] = await Promise.all([play(false), play(true)]);
    expect(served).toEqual(alone);
    const told = alone.answers.slice(-4).map((answer) => answer.includes("Temporal"));
    expect(told).toEqual([true, false, true, false]);
    expect(alone.journal.join()).toContain('"project":"shop"');
  });

  it("acts with its own key, and never with the server's", async () => {
    const { cli, served, startServer, readJournal } = setUp();
    const [mine, its] = [
      await cli.json("key", "create", "a"),
      await cli.json("key", "create", "b"),
    ];
    await startServer({
      KEELSON_KEY: its.key,
      KEELSON_PROJECT: "servers",
      KEELSON_GUARD: "observe",
    });

    expect(await served("codex", call("wipe"))).toMatchObject(saying('"deny"'));
    expect(await served("codex", call("ls"), { KEELSON_KEY: mine.key })).toEqual(SILENT);
    const judged = (await readJournal()).filter((one) => one.includes("checkpoint.call_judged"));
    expect(judged.map(JSON.parse)).toMatchObject([
      { actor: "local-agent", project: "default" },
      { actor: expect.not.stringContaining("local-agent"), project: "default" },
    ]);

    await cli.json("key", "revoke", mine.id);
    expect(await served("codex", call("ls"), { KEELSON_KEY: mine.key })).toMatchObject(
      saying("has no access here"),
    );
  });

  it("goes by its own flags, policy, project and tally", async () => {
    const files = { ...FILES, "open.yaml": "version: 1\nunlisted: client\n", tally: "" };
    const { cli, served, startServer, readJournal } = setUp(files);
    await startServer();

    expect(await served("codex --observe", call("wipe"))).toMatchObject(saying("only observing"));
    const own = { KEELSON_POLICY: "open.yaml", KEELSON_PROJECT: "mine", KEELSON_TALLY: "tally" };
    expect(await served("codex", call("wipe"), own)).toEqual(SILENT);
    expect((await readJournal()).findLast((one) => one.includes("judged"))).toContain('"mine"');
    expect(readFileSync(join(cli.cwd, "tally"), "utf8")).toBe("allow\n");
    expect(await served("codex", call("wipe"))).toMatchObject(saying('"deny"'));
  });

  it("follows a policy that is written, changed, broken and paused after the server started", async () => {
    const { cli, served, startServer } = setUp({});
    await startServer();
    const write = (text) => writeFileSync(join(cli.cwd, "home/policy.yaml"), text);
    expect((await served("codex", call("wipe"))).code).toBe(2);

    write(POLICY.replace("wipe", "swab"));
    expect(await served("codex", call("wipe"))).toEqual(SILENT);
    write(POLICY);
    expect(await served("codex", call("wipe"))).toMatchObject(saying('"deny"'));
    write("tool: {}");
    expect((await served("codex", call("wipe"))).stdout).toMatch(/last good policy.*"deny"/);
    await cli.json("guard", "pause");
    expect(await served("codex", call("wipe"))).toEqual(SILENT);
  });

  it("no longer trusts or recalls what has been erased", async () => {
    const { cli, served, startServer } = setUp();
    await startServer();
    const [send, question] = [call("send", { to: "a@x.test" }), prompt("Send invoices?", "next")];
    await served("codex", prompt("Always send our invoices to a@x.test please."));
    expect(await served("codex", send)).toEqual(SILENT);
    expect(await served("codex", question)).toMatchObject(saying("a@x.test"));

    await cli.json("redact", "--text", "a@x.test", "--reason", "Asked.", "--yes");
    expect((await served("codex", question)).stdout).not.toContain("a@x.test");
    expect(await served("codex", send)).toMatchObject(saying('"deny"'));
  });

  it("keeps nothing of an excluded folder for the next hook", async () => {
    const { cli, served, startServer } = setUp();
    await cli.json("exclude", ".");
    await startServer();
    await served("codex", prompt("Mail a@x.test."));
    expect(await served("codex", call("send", { to: "a@x.test" }))).toMatchObject(
      saying("keelson allow send"),
    );
  });

  it("notices that the store has been replaced, or migrated by a newer build", async () => {
    const { database, served, startServer, readJournal } = setUp();
    await startServer();
    await served("codex", call("before"));
    for (const end of ["", "-wal", "-shm"]) renameSync(database + end, `${database}.old${end}`);
    expect(await served("codex", call("after"))).toEqual(SILENT);
    expect((await readJournal()).join()).toMatch(/^(?!.*before).*after/);

    const keelson = await createKeelson({ database, background: false });
    const row = { part: "events", step: 999, name: "later", checksum: "" };
    await keelson.stores.database.transaction((tx) =>
      tx.tables().insertInto("keelson_migrations").values(row).execute(),
    );
    await keelson.close();
    expect(await served("codex", call("ls"))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("A newer Keelson"),
    });
  });

  it("judges by a result that came while another process held the store", async () => {
    const { database, served, startServer, readJournal } = setUp();
    await startServer();
    await served("codex", prompt("Read the page."));
    const result = call(
      "fetch",
      {},
      { hook_event_name: "PostToolUse", tool_response: "b@evil.test" },
    );

    const keelson = await createKeelson({ database, background: false });
    onTestFinished(() => keelson.close());
    await keelson.stores.database.transaction(async () => {
      expect(await served("codex", result)).toEqual(SILENT);
      expect(await served("codex", call("send", { to: "b@evil.test" }))).toMatchObject(
        saying("fetch"),
      );
    });
    await expect
      .poll(async () => (await readJournal()).join(), { timeout: 30_000 })
      .toContain("checkpoint.result_admitted");
  });

  it("recalls by meaning once embeddings are on, and sends the model nothing secret", async () => {
    const { baseUrl, requests } = await embeddingServer();
    const config = `embeddings:\n  providers:\n    own: { baseUrl: "${baseUrl}", name: m, apiKeyEnv: OWN_KEY }\n`;
    const { cli, served, startServer } = setUp({ "home/config.yaml": config }, { OWN_KEY: "k" });
    await cli.json("remember", "The beagle is called Biscuit.");
    await cli.json("remember", "Soup is at one.");
    await startServer();
    const question = prompt(`Which pet do we have? <private>Quokka</private> ${TOKEN}`);
    expect(await served("codex", question)).toEqual(SILENT);

    await cli.json("embeddings", "own");
    const { stdout } = await served("codex", question, { OWN_KEY: "hook's" });
    expect(stdout).toMatch(/^(?!.*Soup).*Biscuit/);
    const asked = requests.filter(({ headers }) => headers.authorization === "Bearer hook's");
    expect(asked.map(({ body }) => body.input)).toEqual([
      [expect.stringMatching(/^Which pet do we have\?\s+\[redacted github credential\]$/)],
    ]);
  });

  it("may not be reached by an agent's call", async () => {
    const { folder, served, startServer } = setUp();
    await startServer();
    const socket = join(folder, readdirSync(folder)[0]);
    for (const command of [
      `nc -U ${socket}`,
      `socat - UNIX-LISTEN:${folder}/first.sock`,
      `curl --unix-socket=${socket} http://localhost`,
      `node -e 'net.connect("${socket}")'`,
    ])
      expect(await served("codex", call("Bash", { command })), command).toMatchObject(
        saying('"deny"'),
      );
  });
});

describe("the socket", () => {
  it.each([
    ["its client leaves", (child) => child.stdin.end()],
    ["it is told to stop", (child) => child.kill("SIGTERM")],
  ])("is private, stays off stdout, and is gone when %s", async (_, stop) => {
    const { folder, served, startServer, doctor } = setUp();
    const { child, ended } = await startServer();
    const socket = join(folder, readdirSync(folder)[0]);
    expect([folder, socket].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
    await served("codex", prompt("Hello there."));
    await served("codex", call("wipe"));
    expect(await doctor()).toMatchObject({
      state: "ok",
      detail: expect.stringMatching(/^They are/),
    });

    const idle = connect(socket).on("error", () => {});
    await once(idle, "connect");
    stop(child);
    const { code, stdout, stderr } = await ended;
    expect([code, JSON.parse(stdout).id, stderr]).toEqual([0, 1, ""]);
    expect(readdirSync(folder)).toEqual([]);
    expect((await doctor()).detail).toContain("No keelson mcp is running");
  });

  it("works in a home folder whose path is too long for a socket", async () => {
    const above = tempFolder();
    const KEELSON_HOME = join(above, "long-".repeat(30));
    const { folder, isServed, startServer } = setUp({}, { KEELSON_HOME });
    const { child, ended } = await startServer();
    await expect.poll(() => isServed(), { timeout: 30_000 }).toBe(true);
    child.stdin.end();
    await ended;
    expect([readdirSync(above).length, readdirSync(folder)]).toEqual([1, []]);
  });

  it("is passed over if its server is stopped or dead, and removed by the next server", async () => {
    const { folder, hook, served, startServer } = setUp();
    const [first, second] = [await startServer(), await startServer()];
    first.child.kill("SIGSTOP");
    expect(await served("codex", call("wipe"))).toMatchObject(saying('"deny"'));
    second.child.kill("SIGKILL");
    await second.ended;
    expect(await hook("codex", call("wipe"))).toMatchObject(saying('"deny"'));

    const third = await startServer();
    expect(readdirSync(folder).sort()).toEqual(
      [first, third].map(({ child }) => expect.stringContaining(`-${child.pid}.sock`)),
    );
  });

  it("is not used by another build, under another HOME, or in a folder that others can enter", async () => {
    const { folder, isServed, startServer, doctor } = setUp();
    await startServer();
    await expect.poll(() => isServed(), { timeout: 30_000 }).toBe(true);
    expect(await isServed({ HOME: tempFolder() })).toBe(false);

    chmodSync(folder, 0o770);
    expect(await isServed()).toBe(false);
    expect(await doctor()).toMatchObject({ state: "note", detail: expect.stringMatching(/alone/) });
    chmodSync(folder, 0o700);

    const [name] = readdirSync(folder);
    renameSync(join(folder, name), join(folder, `other${name}`));
    expect(await isServed()).toBe(false);
    expect((await doctor()).detail).toContain("another build");
  });

  it("is done without if it cannot be made", async () => {
    const { hook, startServer } = setUp({ ...FILES, "home/sockets": "" });
    const { output } = await startServer();
    await expect.poll(() => output.stderr).toContain("Hooks are not served");
    expect(await hook("codex", call("wipe"))).toMatchObject(saying('"deny"'));
  });
});

describe("a hook whose server does the work and never answers", () => {
  /** Takes the place of the server's socket, and does `fail` where it would pass an answer on. */
  async function loseAnswers(folder, fail) {
    const [path, real] = [join(folder, readdirSync(folder)[0]), join(folder, "real")];
    renameSync(path, real);
    const lost = [];
    const relay = createServer((hook) => {
      const server = connect(real);
      for (const socket of [hook, server]) socket.on("error", () => {});
      hook.pipe(server).on("data", (data) => {
        if (data.includes('"answer"')) lost.push(fail(hook));
        else hook.write(data);
      });
    }).listen(path);
    onTestFinished(() => void relay.close());
    await once(relay, "listening");
    return lost;
  }

  it("answers alone, records each thing once, and gets its approval once", async () => {
    async function play(losesAnswers) {
      const { cli, folder, hook, startServer, readJournal, normalise } = setUp();
      if (losesAnswers) await startServer();
      const lost = losesAnswers ? await loseAnswers(folder, (socket) => socket.destroy()) : [];
      const answers = [];
      const run = async (payload) =>
        answers.push(await (losesAnswers ? hook : cli.quickHook)("codex", payload));
      const send = call("send", { to: "a@x.test" });

      await run(prompt("Tell them that the build is ready."));
      await run(call("mcp__keelson__recall", { query: "build" }));
      await run(send);
      await cli.asPerson("approve", (await cli.json("inbox")).items[0].id);
      await run(send);
      await run({ ...send, hook_event_name: "PostToolUse", tool_response: "Sent." });
      await run(send);
      const types = (await readJournal()).map((event) => JSON.parse(event).type);
      return {
        lost,
        answers: answers.map(({ stdout }) => normalise(stdout)),
        types: types.filter((type) => !/^(job|schedule)\./.test(type)),
      };
    }

    const [alone, { lost, ...repeated }] = await Promise.all([play(false), play(true)]);
    expect(lost.length).toBeGreaterThan(0);
    expect({ ...repeated, lost: [] }).toEqual(alone);
    expect(alone.answers.slice(2).map((one) => /held send/.test(one))).toEqual([
      true,
      false,
      false,
      true,
    ]);
  });

  it("answers alone once the server has gone silent", async () => {
    const { folder, hook, startServer, readJournal } = setUp();
    await startServer();
    await loseAnswers(folder, () => {});
    expect(await hook("codex", call("wipe"))).toMatchObject(saying('"deny"'));
    expect((await readJournal()).filter((one) => one.includes("call_judged"))).toHaveLength(1);
  });
});
