import { createRequire } from "node:module";
import { join } from "node:path";
import { textOf } from "../cases.js";
import { embed } from "../embedder.js";

// The ES module build cannot load Mem0's stemmer and entity tagger, and silently does without.
const { Memory } = createRequire(import.meta.url)("mem0ai/oss");

const model = { embedDocuments: embed, embedQuery: async (text) => (await embed([text]))[0] };
const noLlm = { invoke: () => Promise.reject(new Error("The benchmark has no language model")) };

export function open({ folder, project }) {
  const memory = new Memory({
    embedder: { provider: "langchain", config: { model } },
    llm: { provider: "langchain", config: { model: noLlm } },
    vectorStore: { provider: "memory", config: { dbPath: join(folder, "vectors.db") } },
    historyStore: { provider: "sqlite", config: { historyDbPath: join(folder, "history.db") } },
  });
  return {
    async ingest(messages) {
      for (const message of messages) {
        await memory.add([{ role: message.role, content: textOf(message) }], {
          userId: project,
          metadata: { ref: message.id },
          infer: false,
        });
      }
    },
    async search({ query }, topK) {
      const { results } = await memory.search(query, { topK, filters: { user_id: project } });
      return results.map(({ metadata, memory: text }) => ({ ids: [metadata.ref], text }));
    },
    close() {},
  };
}
