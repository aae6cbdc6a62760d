import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

export const MODEL = "Xenova/all-MiniLM-L6-v2";

async function load() {
  const { pipeline } = await import("@huggingface/transformers");
  const cache_dir = join(process.env.XDG_CACHE_HOME, "keelson", "models");
  return pipeline("feature-extraction", MODEL, { dtype: "q8", cache_dir });
}

let loading;

/** One text at a time, as in Keelson: a quantised model's result depends on the batch. */
export async function embed(texts) {
  loading ??= load();
  const extract = await loading;
  const vectors = [];
  for (const text of texts)
    vectors.push(Array.from((await extract(text, { pooling: "mean", normalize: true })).data));
  return vectors;
}

/** The same model as an OpenAI-compatible endpoint on loopback. */
export async function serveEmbeddings() {
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    const data = (await embed([input].flat())).map((embedding, index) => ({ index, embedding }));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ model: MODEL, data }));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close() };
}
