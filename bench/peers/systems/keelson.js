import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { connect } from "../mcp.js";

const command = process.env.KEELSON_COMMAND || "node apps/cli/bin/keelson.js";
const [program, ...prefix] = command.trim().split(/\s+/);

export function open({ folder, project, embeddings }) {
  const options = {
    cwd: join(import.meta.dirname, "../../.."),
    env: {
      ...process.env,
      KEELSON_HOME: join(folder, "data"),
      KEELSON_EMBEDDINGS: embeddings ? "local" : "off",
    },
  };
  const run = (...args) => promisify(execFile)(program, [...prefix, ...args], options);
  let client;
  return {
    async ingest(messages) {
      const transcript = join(folder, "transcript.jsonl");
      const lines = messages.map((message) => `${JSON.stringify({ ...message, project })}\n`);
      await writeFile(transcript, lines.join(""));
      await run("import", transcript);
      if (embeddings) await run("reindex");
    },
    async search({ query, now }, limit) {
      client ??= await connect(program, [...prefix, "mcp"], options);
      const { results } = await client.call("recall", { query, project, limit, now });
      return results.map(({ ref, text }) => ({ ids: [ref], text }));
    },
    close: () => client?.close(),
  };
}
