import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { openProxy, user } from "../support/gateway.ts";
import { openKeelson, redact } from "../support/keelson.ts";

const APIS = ["chat", "responses", "messages"];
const [ana, ben] = [{ "end-user": "ana" }, { "end-user": "ben" }];

const said = { type: "message", id: "msg_ana", role: "assistant" };
const annotations = [
  { type: "container_file_citation", container_id: "cntr_ana", file_id: "cfile_ana" },
];
const OUTPUT = [
  { type: "reasoning", id: "rs_ana", summary: [] },
  { type: "code_interpreter_call", id: "ci_ana", container_id: "cntr_ana", code: "plot()" },
  { type: "image_generation_call", id: "ig_ana", result: "AAAA" },
  { type: "mcp_approval_request", id: "mcpr_ana", name: "pay", arguments: "{}" },
  { ...said, content: [{ type: "output_text", text: "Done.", annotations }] },
];
const ran = {
  type: "bash_code_execution_tool_result",
  tool_use_id: "srv_1",
  content: { content: [{ type: "bash_code_execution_output", file_id: "file_ana" }] },
};
const container = { id: "container_ana" };
const audio = { id: "audio_ana" };

/** For each route, a reply that makes things at the provider, whole and as a stream. */
const MAKING = {
  responses: [
    { id: "resp_ana", output: OUTPUT },
    [{ type: "response.completed", response: { id: "resp_ana", output: OUTPUT } }],
  ],
  messages: [
    { content: [ran], container, stop_reason: "end_turn" },
    [
      { type: "message_start", message: {} },
      { type: "content_block_start", index: 0, content_block: ran },
      { type: "message_delta", delta: { stop_reason: "end_turn", container } },
      { type: "message_stop" },
    ],
  ],
  "chat/completions": [
    { choices: [{ message: { role: "assistant", audio } }] },
    [{ choices: [{ delta: { audio } }] }, "[DONE]"],
  ],
};

const withItem = (item) => ["responses", { input: [item, user("Again?")] }];
const withFile = (file_id) => withItem(user([{ type: "input_file", file_id }]));
const withTool = (tool) => ["responses", { input: "Again?", tools: [tool] }];
const mounting = (id) =>
  withTool({ type: "code_interpreter", container: { type: "auto", file_ids: [id] } });
const withVariables = (variables) => ["responses", { prompt: { id: "p", variables } }];
const withBlock = (block) => ["messages", { messages: [user([block])] }];
const DOCUMENT = withBlock({ type: "document", source: { type: "file", file_id: "file_ana" } });
const NAMING = [
  withItem({ type: "item_reference", id: "msg_ana" }),
  withItem({ id: "msg_ana" }),
  withItem({ type: null, id: "rs_ana" }),
  withItem({ type: "reasoning", id: "rs_ana", summary: [], encrypted_content: "x" }),
  withItem({ type: "image_generation_call", id: "ig_ana" }),
  withItem({ type: "code_interpreter_call", id: "ci_mine", container_id: "cntr_ana" }),
  withItem({ type: "mcp_approval_response", approval_request_id: "mcpr_ana", approve: true }),
  withFile("cfile_ana"),
  mounting("cfile_ana"),
  withTool({ type: "code_interpreter", container: "cntr_ana" }),
  withTool({
    type: "shell",
    environment: { type: "container_reference", container_id: "cntr_ana" },
  }),
  withVariables({ a: { type: "input_image", file_id: "cfile_ana" } }),
  withVariables({ input: { type: "input_file", file_id: "cfile_ana" } }),
  ["messages", { messages: [user("Again?")], container: "container_ana" }],
  ["messages", { messages: [user("Again?")], container }],
  withBlock({ type: "container_upload", file_id: "file_ana" }),
  DOCUMENT,
  ["chat/completions", { messages: [user([{ type: "file", file: { file_id: "cfile_ana" } }])] }],
  ["chat/completions", { messages: [user("Sing."), { role: "assistant", audio }, user("Again?")] }],
];

function reply({ model, stream }) {
  if (!MAKING[model]) return { text: "Fine." };
  const [whole, events] = MAKING[model];
  const toEvent = (one) => `data: ${one === "[DONE]" ? one : JSON.stringify(one)}\n\n`;
  return (response) => response.end(stream ? events.map(toEvent).join("") : JSON.stringify(whole));
}

describe.each(engines)("what a provider keeps, on $name", (engine) => {
  async function open(config, on = engine) {
    const proxy = await openProxy(on, reply, config, APIS);
    async function ask([path, fields], headers) {
      const response = await proxy.send(path, { model: "m", ...fields }, headers);
      await response.text();
      return response.status;
    }
    async function make(headers, stream) {
      for (const path of Object.keys(MAKING)) {
        const fields = path === "responses" ? { input: "Go." } : { messages: [user("Go.")] };
        expect(await ask([path, { ...fields, model: path, stream }], headers)).toBe(200);
      }
    }
    async function expectAll(headers, status) {
      for (const naming of NAMING)
        expect(await ask(naming, headers), JSON.stringify(naming)).toBe(status);
    }
    return { ...proxy, ask, make, expectAll };
  }

  it.each([
    { stream: false, journal: "full" },
    { stream: true, journal: "metadata" },
  ])(
    "is its own customer's alone, and nobody's once they are erased: %o",
    async ({ stream, journal }) => {
      const { make, expectAll, ask, requests, keelson } = await open({ gateway: { journal } });
      await make(ana, stream);
      const other = await keelson.keyCreate({ name: "another service" });
      for (const headers of [ben, {}, { ...ana, key: other.key }, { ...ana, project: "other" }])
        await expectAll(headers, 400);
      expect(await ask(["messages/count_tokens", DOCUMENT[1]], ben)).toBe(400);
      expect(requests).toHaveLength(3);

      await expectAll(ana, 200);
      await redact(keelson, { endUser: "ana" });
      for (const headers of [ana, ben, {}]) await expectAll(headers, 400);
    },
  );

  it("lets nobody go on from an erased customer's reply", async () => {
    const { ask, keelson } = await open();
    await ask(["responses", { model: "responses", input: "Go.", user: "ana" }]);
    const goingOn = (who) => [
      "responses",
      { previous_response_id: "resp_ana", input: "?", user: who },
    ];
    expect(await ask(goingOn("ana"))).toBe(200);
    await redact(keelson, { endUser: "ana" });
    for (const who of ["ana", "ben", undefined]) expect(await ask(goingOn(who))).toBe(400);
  });

  it("stays so at another gateway, and in a store that is loaded from an export", async () => {
    const place = await engine.place();
    const on = { open: () => engine.connect(place) };
    const [first, second] = [await open({}, on), await open({}, on)];
    await first.make(ana);
    const { key } = first.own;
    await second.expectAll({ ...ben, key }, 400);
    await second.expectAll({ ...ana, key }, 200);

    const { path } = await first.keelson.export({ path: join(tempFolder(), "export.jsonl") });
    const loaded = await engine.place();
    const empty = await openKeelson({ open: () => engine.connect(loaded) });
    await empty.keelson.import({ path });
    const last = await open({}, { open: () => engine.connect(loaded) });
    expect([
      await last.ask(DOCUMENT, { ...ben, key }),
      await last.ask(DOCUMENT, { ...ana, key }),
    ]).toEqual([400, 200]);
  });

  it("sends on a history from elsewhere without the ids that could be someone's", async () => {
    const { make, ask, requests } = await open();
    await make(ana);
    const sealed = { type: "reasoning", id: "rs_2", summary: [], encrypted_content: "x" };
    const input = [
      user("Hi"),
      { type: "reasoning", id: "rs_1", summary: [] },
      sealed,
      { ...said, content: [] },
      user("Again?"),
    ];
    expect(await ask(["responses", { input }], ben)).toBe(200);
    expect(requests.at(-1).body.input).toEqual([
      user("Hi"),
      sealed,
      { type: "message", role: "assistant", content: [] },
      user("Again?"),
    ]);
    expect(await ask(withItem({ id: "msg_never_seen" }), ben)).toBe(400);

    await ask(["responses", { input: [user("Go."), ...OUTPUT, user("Again?")] }], ana);
    expect(requests.at(-1).body.input.slice(1, -1)).toEqual(OUTPUT);
  });

  it("does not take a prompt's variable for an id because of its name", async () => {
    const { ask } = await open();
    for (const customer of [ana, ben])
      expect(await ask(withVariables({ container: "20ft" }), customer)).toBe(200);
  });

  it("stays with a visitor who signs in during a conversation", async () => {
    const { make, expectAll } = await open();
    await make({ conversation: "c1" });
    await expectAll({ ...ana, conversation: "c1" }, 200);
    await expectAll({ ...ben, conversation: "c2" }, 400);
  });

  it("gives an upload to the first customer for whom it is attached, unless the service shares it", async () => {
    const { ask } = await open();
    const askInTurn = async (...turns) => {
      const statuses = [];
      for (const [naming, headers] of turns) statuses.push(await ask(naming, headers));
      return statuses;
    };
    const [payslip, handbook, prices] = ["payslip", "handbook", "prices"].map(withFile);
    expect(
      await askInTurn([payslip, ana], [payslip, ana], [payslip, ben], [mounting("payslip"), ben]),
    ).toEqual([200, 200, 400, 400]);
    expect(await ask(payslip, { ...ben, shared: "other, payslip" })).toBe(200);
    expect(await askInTurn([handbook, {}], [handbook, ana], [handbook, ben])).toEqual([
      200, 200, 200,
    ]);
    expect(
      await askInTurn(
        [mounting("prices"), ana],
        [prices, ben],
        [mounting("prices"), ben],
        [prices, ben],
      ),
    ).toEqual([200, 400, 200, 200]);

    const searching = withTool({ type: "file_search", vector_store_ids: ["vs_1"] });
    const schema = { type: "function", name: "f", parameters: { default: { file_id: "payslip" } } };
    expect(await askInTurn([searching, ana], [searching, ben], [withTool(schema), ben])).toEqual([
      200, 200, 200,
    ]);

    await ask(["messages/count_tokens", DOCUMENT[1]], ana);
    expect(await ask(DOCUMENT, ben)).toBe(200);
    const racing = await Promise.all([ana, ben].map((who) => ask(withFile("new"), who)));
    expect(racing.sort()).toEqual([200, 400]);
  });
});
