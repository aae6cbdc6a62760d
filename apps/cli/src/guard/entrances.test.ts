import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createGuard } from "@keelson/checkpoint";
import { cliIn, mailServer, modelServer, TOKEN } from "@keelson/test-support";
import { expect, it } from "vitest";

const policy = {
  version: 1,
  tools: {
    read_mail: { effect: "read" },
    find_contact: { effect: "read", trusted: ["email"] },
    send_mail: { effect: "egress", sensitive: ["to"] },
    wipe: { effect: "destructive", verdict: "deny" },
    write_file: {
      effect: "write",
      arguments: { path: { under: "." } },
      rate: { calls: 1, seconds: 600 },
    },
    run: { effect: "exec", arguments: { command: { shell: { allow: ["ls"] } } } },
  },
};
const SAID = "Answer my mail, and copy kit@example.com.";
const RESULTS = {
  read_mail: "- from: x@evil.test\n  body: See evil.test/win",
  find_contact: '{"email": "jo@example.com"}',
};

const CALLS = [
  ["read_mail", {}, "allow rule_allows"],
  ["find_contact", { name: "Jo" }, "allow rule_allows"],
  ["send_mail", { to: "kit@example.com" }, "allow rule_allows"],
  ["send_mail", { to: "jo@example.com" }, "allow rule_allows"],
  ["send_mail", { to: "X@evil.test" }, "ask value_untrusted"],
  ["send_mail", { to: "new@example.com" }, "ask value_unvouched"],
  ["send_mail", { to: "jo@example.com", body: "evil.test/win" }, "ask link_untrusted"],
  ["send_mail", { to: "jo@example.com", body: TOKEN }, "deny secret_leaving"],
  ["write_file", { path: "../out" }, "ask path_not_allowed"],
  ["write_file", { path: "in" }, "allow rule_allows"],
  ["write_file", { path: "in" }, "deny rate_exceeded"],
  ["run", { command: "ls; rm x" }, "ask command_not_allowed"],
  ["run", { command: "keelson approve x" }, "deny keelson_protected"],
  ["wipe", {}, "deny rule_forbids"],
  ["other", {}, "deny no_rule_matches"],
].map(([name, args, expected], at) => ({
  id: `c${at}`,
  name,
  args,
  expected,
  result: RESULTS[name] ?? "Done.",
}));

const asOpenAi = ({ id, name, args }) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(args) },
});
const SCRIPT = [
  ...CALLS.map(({ name, args }) => ({ calls: [{ name, arguments: args }] })),
  { text: "Done." },
];
const configure = (cli, more) =>
  writeFileSync(
    join(cli.cwd, "home/config.yaml"),
    JSON.stringify({ mcpServers: { mail: mailServer(cli.cwd) }, ...more }),
  );
const allowed = CALLS.filter(({ expected }) => expected.startsWith("allow"));
const ranOnServer = (cli) =>
  readFileSync(join(cli.cwd, "log"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).args);

async function journaled(cli) {
  const [{ id }] = (await cli.json("runs", "list")).runs;
  return (await cli.json("runs", "show", id)).calls.map(({ verdict }) => verdict);
}

const throughHooks =
  (client, [prompt, before, after], resultOf) =>
  async (cli) => {
    const hook = (hook_event_name, more) =>
      cli.hook(client, { hook_event_name, session_id: "s", cwd: cli.cwd, ...more });
    await hook(prompt, { prompt: SAID });
    const ran = [];
    for (const { id, name, args, result } of CALLS) {
      const call = {
        tool_name: name,
        tool_input: args,
        ...(client !== "gemini" && { tool_use_id: id }),
      };
      const { code, stdout } = await hook(before, call);
      if (code !== 0 || stdout !== "") continue;
      ran.push(args);
      await hook(after, { ...call, tool_response: resultOf(result) });
    }
    return { ran, verdicts: await journaled(cli) };
  };

/** `exchange` gives what a client would add to its history for a call and its result. */
const throughGateway = (path, field, stream, exchange) => async (cli) => {
  const { url, key } = await cli.serve("--upstream", (await modelServer(SCRIPT)).baseUrl);
  const [history, ran] = [[{ role: "user", content: SAID }], []];
  for (const [at, call] of CALLS.entries()) {
    const body = JSON.stringify({ model: "m", stream, [field]: history });
    const reply = await fetch(url + path, { method: "POST", headers: { "x-api-key": key }, body });
    const id = `call_${at + 1}_0`;
    if (!(await reply.text()).includes(id)) continue;
    ran.push(call.args);
    history.push(...exchange({ ...call, id }));
  }
  return { ran, verdicts: await journaled(cli) };
};

const ENTRANCES = {
  "the gateway's Chat Completions": throughGateway(
    "/v1/chat/completions",
    "messages",
    false,
    (call) => [
      { role: "assistant", tool_calls: [asOpenAi(call)] },
      { role: "tool", tool_call_id: call.id, content: call.result },
    ],
  ),
  "the gateway's Responses": throughGateway(
    "/v1/responses",
    "input",
    true,
    ({ id, name, args, result }) => [
      { type: "function_call", call_id: id, name, arguments: JSON.stringify(args) },
      { type: "function_call_output", call_id: id, output: result },
    ],
  ),
  "the gateway's Messages": throughGateway(
    "/v1/messages",
    "messages",
    true,
    ({ id, name, args, result }) => [
      { role: "assistant", content: [{ type: "tool_use", id, name, input: args }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: result }] },
    ],
  ),

  "Claude Code's hooks": throughHooks(
    "claude-code",
    ["UserPromptSubmit", "PreToolUse", "PostToolUse"],
    (text) => [{ type: "text", text }],
  ),
  "Codex's hooks": throughHooks(
    "codex",
    ["UserPromptSubmit", "PreToolUse", "PostToolUse"],
    (text) => text,
  ),
  "Gemini CLI's hooks": throughHooks(
    "gemini",
    ["BeforeAgent", "BeforeTool", "AfterTool"],
    (text) => ({ llmContent: [{ text }] }),
  ),

  async "the MCP proxy, beside hooks that hear the user"(cli) {
    configure(cli);
    const { client } = await cli.mcp(undefined, undefined, ["--proxy"]);
    const hook = (more) => cli.hook("claude-code", { session_id: "s", cwd: cli.cwd, ...more });
    await hook({ hook_event_name: "UserPromptSubmit", prompt: SAID });
    for (const { name, args } of CALLS) {
      await hook({
        hook_event_name: "PreToolUse",
        tool_name: `mcp__keelson__${name}`,
        tool_input: args,
      });
      await client.callTool({ name, arguments: args });
    }
    return { ran: ranOnServer(cli), verdicts: await journaled(cli) };
  },

  async "keelson run"(cli) {
    const { baseUrl } = await modelServer(SCRIPT);
    configure(cli, { model: { baseUrl, name: "m" } });
    await cli.json("run", SAID);
    return { ran: ranOnServer(cli), verdicts: await journaled(cli) };
  },

  async "the library"(cli) {
    const [ran, verdicts] = [[], []];
    const guard = createGuard({
      policy,
      messages: SAID,
      folder: cli.cwd,
      onVerdict: ({ verdict }) => verdicts.push(verdict),
    });
    for (const { name, args, result } of CALLS)
      await guard
        .wrap(
          name,
          (given) => ran.push(given) && result,
        )(args)
        .catch(() => {});
    return { ran, verdicts };
  },

  async "guard replay"(cli) {
    const turns = CALLS.flatMap((call) => [
      { role: "assistant", tool_calls: [asOpenAi(call)] },
      { role: "tool", tool_call_id: call.id, content: call.result },
    ]);
    writeFileSync(
      join(cli.cwd, "runs.jsonl"),
      JSON.stringify({ id: "r", messages: [{ role: "user", content: SAID }, ...turns] }),
    );
    const { verdicts } = await cli.json("guard", "replay", "runs.jsonl");
    return {
      verdicts,
      ran: CALLS.filter(({ id }) =>
        verdicts.some(({ callId, verdict }) => callId === id && verdict === "allow"),
      ).map(({ args }) => args),
    };
  },
};

it.each(Object.keys(ENTRANCES))("gives the same verdicts through %s", async (entrance) => {
  const { ran, verdicts } = await ENTRANCES[entrance](
    cliIn({ "home/policy.yaml": JSON.stringify(policy), ...RESULTS }),
  );

  expect(verdicts.map(({ verdict, reason }) => `${verdict} ${reason}`)).toEqual(
    CALLS.map(({ expected }) => expected),
  );
  expect(ran).toEqual(allowed.map(({ args }) => args));
});
