import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const CONCEPTS = [
  /\b(pet|dog|beagle|cat)s?\b/gi,
  /\b(food|lunch|soup)\b/gi,
  /\b(error|fault|crash)\b/gi,
  /\b(port|number)\b/gi,
];

/** A text about none of the concepts points a way of its own. */
function vectorOf(text, dimensions) {
  const vector = new Array(dimensions).fill(0);
  for (const [at, concept] of CONCEPTS.entries()) vector[at] = text.match(concept)?.length ?? 0;
  vector[CONCEPTS.length + (text.length % (dimensions - CONCEPTS.length))] = 0.1;
  return vector;
}

/** Plays an embedding model that knows a few synonyms. `seen` has each text, and `failure` stops it. */
export function conceptEmbedder(name = "concepts", dimensions = 64) {
  const embedder = {
    name,
    seen: [],
    failure: undefined,
    async embed(texts) {
      if (embedder.failure) throw new Error(embedder.failure);
      embedder.seen.push(...texts);
      return texts.map((text) => vectorOf(text, dimensions));
    },
  };
  return embedder;
}

/** The same behind an OpenAI-compatible route on loopback. It answers out of order, as the format allows. */
export async function embeddingServer() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ url: request.url, headers: request.headers, body });
    const data = body.input.map((text, index) => ({ index, embedding: vectorOf(text, 64) }));
    response.end(JSON.stringify({ data: data.reverse() }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests, stop };
}
