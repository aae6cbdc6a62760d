import { dayOf, textOf } from "../cases.js";
import { MODEL, serveEmbeddings } from "../embedder.js";
import { inVenv } from "../install.js";
import { connect } from "../mcp.js";

/** Alice keeps imported text apart from asserted facts, and ranks the two differently. */
const STORES = {
  sources: {
    async add(client, title, text) {
      return (await client.call("alice_capture", { title, raw_text: text })).source_id;
    },
    hits: ({ sources = [] }) => sources.map(({ id, excerpt }) => ({ id, text: excerpt ?? "" })),
  },
  facts: {
    async add(client, title, text) {
      const reply = await client.call("alice_memory_commit", { title, canonical_text: text });
      if (reply.status !== "committed") console.error(`Alice held a message: ${reply.status}`);
      return reply.memory?.id;
    },
    hits: ({ results }) => results,
  },
};

const embeddingSettings = (url) => ({
  ALICE_EMBEDDINGS_BASE_URL: url,
  ALICE_EMBEDDINGS_MODEL: MODEL,
  ALICE_SOURCE_EMBEDDINGS: "on",
  ALICE_SEARCH_QUALITY: "vectors",
  no_proxy: "127.0.0.1",
});

export async function open({ folder, store, embeddings }) {
  const { add, hits } = STORES[store];
  const endpoint = embeddings ? await serveEmbeddings() : undefined;
  const env = {
    ...process.env,
    ALICE_MCP_FULL_TOOLS: "1",
    ...(endpoint && embeddingSettings(endpoint.url)),
  };
  const client = await connect(inVenv("alice-memory"), ["mcp", "--data-dir", folder], {
    cwd: folder,
    env,
  });
  // Alice takes no metadata, and gives equal texts one id.
  const refs = new Map();
  return {
    async ingest(messages) {
      for (const message of messages) {
        const id = await add(client, dayOf(message.time), textOf(message));
        refs.set(id, [...(refs.get(id) ?? []), message.id]);
      }
    },
    async search({ query }, limit) {
      const found = await client.call("alice_recall", { query, limit });
      return hits(found).map(({ id, text }) => ({ ids: refs.get(id) ?? [id], text }));
    },
    async close() {
      await client.close();
      endpoint?.close();
    },
  };
}
