import { parseJsonObject } from "@keelson/core-contracts";
import { z } from "zod";
import type { ModelProxyDeps, ProxyRequest, ProxyResponse } from "./request.js";
import { passThrough } from "./request.js";

const List = z.looseObject({ data: z.array(z.looseObject({ id: z.string() })) });

/** Asks every provider of the client's protocol. One that fails is left out, unless all do. */
export async function listModels(
  { providers }: ModelProxyDeps,
  { query = "", headers = {}, signal }: ProxyRequest,
  id?: string,
): Promise<ProxyResponse> {
  const isAnthropic = "anthropic-version" in headers;
  const routes = providers.routes.filter(({ apis }) =>
    apis.some((api) => (api === "messages") === isAnthropic),
  );
  const path = `models${id === undefined ? "" : `/${encodeURIComponent(id)}`}${query}`;
  const ask = async (names: string[]) => {
    const skipped = providers.routes.map(({ name }) => ({ route: name, reason: "api" as const }));
    return passThrough(
      await providers.send({ routes: names, skipped }, () => ({ path, headers, signal })),
    );
  };

  const asking = routes.map(({ name }) => ask([name]));
  const answers = (await Promise.allSettled(asking)).flatMap((one) =>
    one.status === "fulfilled" && one.value.status === 200 ? one.value : [],
  );
  const [first] = answers;
  if (!first) return asking[0] ?? ask([]);
  const lists = answers.flatMap(({ text }) => List.safeParse(parseJsonObject(text)).data ?? []);
  if (lists.length < 2) return first;

  const byId = new Map<string, unknown>();
  for (const model of lists.flatMap(({ data }) => data))
    if (!byId.has(model.id)) byId.set(model.id, model);
  return { status: 200, text: JSON.stringify({ ...lists[0], data: [...byId.values()] }) };
}
