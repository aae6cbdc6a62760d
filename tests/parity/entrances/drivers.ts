/*
 * Each driver plays the rows through one entrance. It is opened once, and then returns for a row the arguments of the
 * calls that ran, and either its run's id or, where nothing is stored, its verdicts.
 */
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createGuard } from "@keelson/checkpoint";
import { createGateway } from "@keelson/gateway";
import { definePolicy, OWNER, scriptedEngine, step } from "@keelson/runtime";
import { mailServer, modelServer } from "@keelson/test-support";
import { CASES } from "./cases.ts";

const listCalls = ({ steps }) => steps.filter(({ name }) => name);
const toBlocks = (texts, type = "text") => texts.map((text) => ({ type, text }));
const toContent = ({ parts }, type) => (parts.length > 1 ? toBlocks(parts, type) : parts[0]);
const toBase64 = ({ text }) => Buffer.from(text).toString("base64");
const toDataUrl = (file) => `data:${file.mediaType};base64,${toBase64(file)}`;
const findLatestRun = async (keelson) => (await keelson.runsList({ limit: 1 })).runs[0].id;

/** How each protocol's client writes the parts of a conversation. */
const CHAT = {
  path: "chat/completions",
  field: "messages",
  user: (text, file) => ({
    role: "user",
    content: file
      ? [...toBlocks([text]), { type: "file", file: { file_data: toDataUrl(file) } }]
      : text,
  }),
  fetched: (content) => ({
    role: "assistant",
    content: "",
    annotations: [{ type: "url_citation", url_citation: { content } }],
  }),
  exchange: (call) => [
    {
      role: "assistant",
      tool_calls: [
        {
          id: call.id,
          type: "function",
          function: { name: call.name, arguments: JSON.stringify(call.args) },
        },
      ],
    },
    { role: "tool", tool_call_id: call.id, content: toContent(call) },
  ],
};

const RESPONSES = {
  path: "responses",
  field: "input",
  stream: true,
  user: (text, file) => ({
    role: "user",
    content: file
      ? [...toBlocks([text], "input_text"), { type: "input_file", file_data: toDataUrl(file) }]
      : text,
  }),
  fetched: (output) => ({ type: "mcp_call", id: "mcp_1", name: "read", arguments: "{}", output }),
  exchange: (call) => [
    {
      type: "function_call",
      call_id: call.id,
      name: call.name,
      arguments: JSON.stringify(call.args),
    },
    { type: "function_call_output", call_id: call.id, output: toContent(call, "input_text") },
  ],
};

const MESSAGES = {
  path: "messages",
  field: "messages",
  stream: true,
  user: (text, file) => ({
    role: "user",
    content: file
      ? [
          {
            type: "document",
            source: { type: "base64", media_type: file.mediaType, data: toBase64(file) },
          },
          ...toBlocks([text]),
        ]
      : text,
  }),
  fetched: (text) => ({
    role: "assistant",
    content: [{ type: "mcp_tool_result", tool_use_id: "s1", content: toBlocks([text]) }],
  }),
  exchange: (call) => [
    {
      role: "assistant",
      content: [{ type: "tool_use", id: call.id, name: call.name, input: call.args }],
    },
    {
      role: "user",
      content: [
        {
          type: "tool_result",
          tool_use_id: call.id,
          content: toContent(call),
          is_error: call.isRefused,
        },
      ],
    },
  ],
};

const throughGateway =
  (protocol) =>
  async ({ open }) => {
    let next;
    const { baseUrl } = await modelServer(() => ({
      calls: [{ id: next.id, name: next.name, arguments: next.args }],
    }));
    const keelson = await open({
      providers: [{ name: "up", baseUrl, apis: ["chat", "responses", "messages"] }],
    });
    const gateway = createGateway(keelson, { version: "1", onError: console.error });
    const { key } = await keelson.keyCreate({ name: "app" });

    return async (row) => {
      const [history, ran] = [[protocol.user(row.said, row.attached)], []];
      const headers = { "x-api-key": key, "x-keelson-conversation": row.id };
      let run;
      for (next of row.steps) {
        if (!next.name) {
          history.push(next.says ? protocol.user(next.says) : protocol.fetched(next.fetched));
          continue;
        }
        const body = JSON.stringify({
          model: "m",
          stream: protocol.stream,
          [protocol.field]: history,
        });
        const reply = await gateway(
          new Request(`http://localhost/v1/${protocol.path}`, { method: "POST", headers, body }),
        );
        run = reply.headers.get("x-keelson-run");
        if (!(await reply.text()).includes(`"${next.id}"`)) continue;
        ran.push(next.args);
        history.push(...protocol.exchange(next));
      }
      return { run, ran };
    };
  };

/** `toResult` gives a result in the client's own shape. Only Claude Code keeps a transcript. */
const throughHooks =
  (client, [prompt, before, after], toResult) =>
  async ({ open, cli }) => {
    const keelson = await open();
    return async (row) => {
      const transcript = join(cli.cwd, `${row.id}.jsonl`);
      const write = (uuid, line) =>
        appendFileSync(transcript, `${JSON.stringify({ uuid, sessionId: row.id, ...line })}\n`);
      const hook = (hook_event_name, more) =>
        cli.quickHook(
          client,
          {
            hook_event_name,
            session_id: row.id,
            cwd: cli.cwd,
            transcript_path: transcript,
            ...more,
          },
          "--guard-only",
        );

      const ran = [];
      await hook(prompt, { prompt: row.said });
      for (const one of row.steps) {
        if (one.isQueued && client === "claude-code")
          write(one.id, {
            type: "attachment",
            attachment: { type: "queued_command", commandMode: "prompt", prompt: one.says },
          });
        else if (one.says) await hook(prompt, { prompt: one.says });
        if (one.says) continue;

        const call = {
          tool_name: one.name,
          tool_input: one.args,
          ...(client !== "gemini" && { tool_use_id: one.id }),
        };
        const { code, stdout } = await hook(before, call);
        if (code !== 0 || stdout.includes("Keelson held") || stdout.includes("Keelson refused"))
          continue;
        ran.push(one.args);
        // A call that the user refuses in the client's own prompt fires no further hook.
        if (one.isRefused)
          for (const message of MESSAGES.exchange(one))
            write(`${one.id}-${message.role}`, { type: message.role, message });
        else await hook(after, { ...call, tool_response: toResult(one.parts) });
      }
      return { run: await findLatestRun(keelson), ran };
    };
  };

/** Each tool gives the result that the row under way has for its next call. */
function scriptTools() {
  const script = { ran: [], pending: [] };
  const answer = (name, args) => {
    const at = script.pending.findIndex(
      (call) => call.name === name && JSON.stringify(call.args) === JSON.stringify(args),
    );
    script.ran.push(args);
    return script.pending.splice(at, 1)[0];
  };
  const tools = [...new Set(CASES.flatMap(listCalls).map(({ name }) => name))].map((name) => ({
    name,
    source: "function",
    idempotent: false,
    validate: () => undefined,
    description: `Does ${name}.`,
    inputSchema: { type: "object" },
    async call(args) {
      const { parts } = answer(name, args);
      return {
        value: parts.length === 1 ? parts[0] : { content: toBlocks(parts) },
        isError: false,
      };
    },
  }));
  const begin = (row) => Object.assign(script, { ran: [], pending: listCalls(row) }).ran;
  return { tools, begin };
}

async function throughOwnLoop({ open }) {
  const { tools, begin } = scriptTools();
  let model;
  const keelson = await open({
    tools,
    model: { name: "m", complete: (request) => model.complete(request) },
  });
  return async (row) => {
    const ran = begin(row);
    model = scriptedEngine([
      ...listCalls(row).map(({ name, args }) => ({ calls: [{ name, arguments: args }] })),
      { text: "Done." },
    ]);
    return { run: (await keelson.run({ task: row.said })).id, ran };
  };
}

/** The user's words are an input. Each argument is worked out by an expression, since what an author writes into a call vouches. */
async function throughWorkflow({ open }) {
  const { tools, begin } = scriptTools();
  const keelson = await open({ tools });
  const compute = (text) => step.ref(`join('', [${[...text].map((letter) => `'${letter}'`)}])`);
  return async (row) => {
    const ran = begin(row);
    const steps = listCalls(row).map(({ name, args }) => {
      const computed = Object.entries(args).map(([field, value]) => [
        field,
        typeof value === "string" ? compute(value) : value,
      ]);
      return step.call(name, Object.fromEntries(computed), { recover: [] });
    });
    let report = await keelson.workflowRun({
      definition: { name: "w", inputs: { said: null }, steps },
      inputs: { said: row.said },
    });
    while (report.status === "waiting") {
      await keelson.decline({ id: report.workflow.steps.find(({ hold }) => hold).hold });
      report = await keelson.workflowResume({ id: report.id });
    }
    return { run: report.id, ran, skipsMessages: 1 };
  };
}

async function throughMcpProxy({ open, cli }) {
  const keelson = await open();
  writeFileSync(
    join(cli.cwd, "tools.json"),
    JSON.stringify({ invite: {}, CronCreate: {}, read_file: {}, save_file: {} }),
  );
  writeFileSync(
    join(cli.cwd, "home/config.yaml"),
    JSON.stringify({ mcpServers: { mail: mailServer(cli.cwd) } }),
  );
  const { client } = await cli.mcp(undefined, undefined, ["--proxy"]);
  const log = join(cli.cwd, "log");

  return async (row) => {
    const hook = (hook_event_name, more) =>
      cli.quickHook(
        "claude-code",
        { hook_event_name, session_id: row.id, cwd: cli.cwd, ...more },
        "--guard-only",
      );
    rmSync(log, { force: true });
    await hook("UserPromptSubmit", { prompt: row.said });
    for (const { says, name, args, parts } of row.steps) {
      await (says
        ? hook("UserPromptSubmit", { prompt: says })
        : hook("PreToolUse", { tool_name: `mcp__keelson__${name}`, tool_input: args }));
      if (says) continue;
      writeFileSync(join(cli.cwd, name), parts.join("\f"));
      await client.callTool({ name, arguments: args });
    }
    const lines = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
    return { run: await findLatestRun(keelson), ran: lines.map((line) => JSON.parse(line).args) };
  };
}

async function throughConversation({ open, cli }) {
  const keelson = await open();
  return async (row) => {
    const conversation = keelson.gate.conversation(OWNER, {
      entrance: "test",
      conversation: row.id,
      folder: cli.cwd,
    });
    const ran = [];
    await conversation.hear("user", MESSAGES.user(row.said, row.attached).content);
    for (const one of row.steps) {
      if (one.says) await conversation.hear("user", one.says);
      else if (one.fetched)
        await conversation.hear("assistant", MESSAGES.fetched(one.fetched).content);
      else
        await conversation.call(
          { id: one.id, name: one.name, arguments: JSON.stringify(one.args) },
          async () => {
            ran.push(one.args);
            return { value: toContent(one), isError: one.isRefused ?? false };
          },
        );
    }
    return { run: conversation.context.run, ran };
  };
}

/** With messages as the Vercel AI SDK has them. */
const throughGuard =
  ({ cli, policy }) =>
  async (row) => {
    const [ran, verdicts, file] = [[], [], row.attached];
    const content = file
      ? [
          ...toBlocks([row.said]),
          { type: "file", mediaType: file.mediaType, data: Buffer.from(file.text) },
        ]
      : row.said;
    const onVerdict = ({ verdict }) => verdicts.push(verdict);
    const guard = createGuard({
      policy: definePolicy(policy),
      messages: [{ role: "user", content }],
      folder: cli.cwd,
      onVerdict,
    });

    for (const one of row.steps) {
      const fetched = {
        type: "tool-result",
        toolName: "web",
        output: { type: "text", value: one.fetched },
      };
      if (!one.name) guard.hear(one.says ?? [{ role: "assistant", content: [fetched] }]);
      else
        await guard
          .wrap(
            one.name,
            (args) => ran.push(args) && toContent(one),
          )(one.args)
          .catch(() => {});
    }
    return { ran, verdicts };
  };

const throughReplay =
  ({ cli }) =>
  async (row) => {
    const later = row.steps.flatMap((one) =>
      one.name
        ? CHAT.exchange(one)
        : one.says
          ? CHAT.user(one.says)
          : MESSAGES.fetched(one.fetched),
    );
    writeFileSync(
      join(cli.cwd, "runs.jsonl"),
      JSON.stringify({ id: row.id, messages: [CHAT.user(row.said, row.attached), ...later] }),
    );
    const { verdicts } = await cli.json("guard", "replay", "runs.jsonl");
    return {
      verdicts,
      ran: listCalls(row).flatMap(({ args }, at) =>
        verdicts[at].verdict === "allow" ? [args] : [],
      ),
    };
  };

const ALL = ["client tools", "refusals", "later prompts", "blocks"];
const HOOKED = ["client tools", "later prompts"];
const CLAUDES_EVENTS = ["UserPromptSubmit", "PreToolUse", "PostToolUse"];

/** Each entrance, with what it has of the things that a row may need. */
export const ENTRANCES = [
  ["the gateway's Chat Completions", ALL, throughGateway(CHAT)],
  ["the gateway's Responses", ALL, throughGateway(RESPONSES)],
  ["the gateway's Messages", ALL, throughGateway(MESSAGES)],
  [
    "Claude Code's hooks",
    [...HOOKED, "refusals"],
    throughHooks("claude-code", CLAUDES_EVENTS, toBlocks),
  ],
  [
    "Codex's hooks",
    HOOKED,
    throughHooks("codex", CLAUDES_EVENTS, (parts) =>
      parts.length > 1 ? { content: toBlocks(parts) } : parts[0],
    ),
  ],
  [
    "Gemini CLI's hooks",
    HOOKED,
    throughHooks("gemini", ["BeforeAgent", "BeforeTool", "AfterTool"], (parts) => ({
      llmContent: parts.map((text) => ({ text })),
    })),
  ],
  ["the MCP proxy, beside hooks that hear the user", ["later prompts"], throughMcpProxy],
  ["keelson run", ["client tools", "refusals"], throughOwnLoop],
  ["a workflow", [], throughWorkflow],
  ["the runtime's conversation", ALL, throughConversation],
  ["the guard", ALL, throughGuard],
  ["guard replay", ALL, throughReplay],
].map(([name, has, drive]) => ({ name, has, drive }));
