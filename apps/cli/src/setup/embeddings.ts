import { join } from "node:path";
import { chooseEmbeddings, createKeelson, loadConfig, openHome } from "@keelson/runtime";
import { formatCounts } from "../terminal/layout.js";
import { withProgress } from "../terminal/progress.js";

interface EmbeddingsResult {
  readonly use: string;
  readonly model: string | null;
  readonly embedded: number;
}

/** Fetches the model and embeds what is stored. The choice is saved only after the model has been seen to work. */
export async function switchEmbeddings(
  choice: string,
  signal: AbortSignal,
): Promise<EmbeddingsResult> {
  const use = choice === "on" ? "local" : choice;
  const config = await loadConfig({
    env: { ...process.env, KEELSON_EMBEDDINGS: use },
    withTools: false,
  });
  const { embedder, reranker } = config;
  const keelson = await createKeelson({ ...config, background: false });
  try {
    return await withProgress(async (onProgress) => {
      for (const model of [embedder, reranker]) await model?.prepare?.({ signal, onProgress });
      await keelson.embed({ atMost: 0 }, { signal }).catch((error) => {
        throw (
          error.reworded?.(error.message.replace("KEELSON_EMBEDDINGS", "The provider")) ?? error
        );
      });
      await chooseEmbeddings(join(await openHome(process.env), "config.yaml"), use);
      return {
        use,
        model: embedder?.name ?? null,
        ...(await keelson.embed({}, { signal, onProgress })),
      };
    });
  } finally {
    await keelson.close();
  }
}

export function formatEmbeddings({ use, model, embedded }: EmbeddingsResult): string[] {
  const { KEELSON_EMBEDDINGS: overriding } = process.env;
  return [
    model
      ? `Recall now goes by meaning too, with ${model}. Embedded ${formatCounts({ entries: embedded })}.`
      : "Recall now goes by words alone.",
    overriding && overriding !== use
      ? `KEELSON_EMBEDDINGS is ${overriding} here, and wins. Unset it.`
      : "A running agent or gateway takes this up when it starts again.",
  ];
}
