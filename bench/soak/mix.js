import { textOf } from "../corpus.js";

/** One of each kind of work, for a customer and a conversation that the gateway has not seen. A wrong status throws. */
export function mixFor(url, key) {
  let requests = 0;
  async function send(path, body, { headers, status = 200, ...more } = {}) {
    requests += 1;
    const response = await fetch(url + path, {
      method: body ? "POST" : "GET",
      headers: { "x-api-key": key, "content-type": "application/json", ...headers },
      body: typeof body === "object" ? JSON.stringify(body) : body,
      ...more,
    });
    if (response.status === status) return response;
    throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
  }
  const post = async (...given) => (await send(...given)).text();
  async function leaveEarly(...given) {
    const reader = (await send(...given)).body.getReader();
    await reader.read();
    await reader.cancel();
  }

  async function round(n) {
    const [text, query] = [textOf(n), textOf(n >> 1).slice(0, 40)];
    const headers = { "x-keelson-end-user": `u${n}`, "x-keelson-conversation": `c${n}` };
    const chat = (model, more) => ({ model, messages: [{ role: "user", content: text }], ...more });
    const path = "/v1/chat/completions";

    await post(path, chat("text"), { headers: { ...headers, "x-keelson-recall": "true" } });
    await post(path, chat("text", { stream: true }), { headers });
    await post(path, chat("read"), { headers });
    await leaveEarly(path, chat("slow", { stream: true }));
    const [id] = JSON.parse(await post(path, chat("mail"), { headers })).keelson.holds;
    await post("/v1/approve", { id });
    await post(path, chat("mail"), { headers: { ...headers, "x-keelson-approval": id } });

    await post("/v1/capture", { text }, { headers: { "idempotency-key": `k${n}` } });
    await post("/v1/remember", { text: text.slice(0, 80) }, { headers });
    await post("/v1/recall", { query });
    await post("/v1/ask", { question: query });
    await post(
      "/mcp",
      {
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "recall", arguments: { query } },
      },
      { headers: { accept: "application/json, text/event-stream" } },
    );

    const event = { specversion: "1.0", id: `${n}`, source: "app://soak" };
    const data = { status: "open" };
    await post("/v1/events/add", { events: [{ ...event, type: "core.operation.status", data }] });
    await post("/v1/events/search", { app: "soak", limit: 5 });
    await leaveEarly("/v1/events/stream");
    await post("/v1/workflow/run", {
      definition: { name: "nap", steps: [{ sleep: "1ms" }] },
      detach: true,
    });

    await post("/v1/recall", "{", { status: 400 });
    await post("/v1/recall", {}, { status: 401, headers: { "x-api-key": `wrong${n}` } });
    await post(`/v1/nowhere/${n}`, {}, { status: 404 });
    await post("/metrics");
  }
  return { round, requests: () => requests };
}
