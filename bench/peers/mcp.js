import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** An MCP client over stdio, one call at a time. */
export async function connect(program, args, options) {
  const server = spawn(program, args, options);
  let log = "";
  const keep = (text) => {
    log = `${log}${text}`.slice(-2000);
  };
  server.stderr.on("data", keep);
  server.stdin.on("error", keep);
  const closed = new Promise((resolve) => server.on("error", keep).on("close", resolve));
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  let id = 0;
  async function request(method, params) {
    id += 1;
    send({ id, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const reply = JSON.parse(line.value);
      if (reply.id !== id || reply.method) continue;
      if (reply.error || reply.result.isError) throw new Error(`${method} failed: ${line.value}`);
      return reply.result;
    }
    await closed;
    throw new Error(`The server ended during ${method}: ${log}`);
  }

  await request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "peer-benchmark", version: "1" },
  });
  send({ method: "notifications/initialized" });
  return {
    async call(name, input) {
      const result = await request("tools/call", { name, arguments: input });
      return result.structuredContent ?? JSON.parse(result.content[0].text);
    },
    async close() {
      server.stdin.end();
      await closed;
    },
  };
}
