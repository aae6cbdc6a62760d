import { type Clock, withTimeout } from "@keelson/core-contracts";
import { type Providers, type RoutedEngine, resolveModel } from "@keelson/inference";
import { PROTOCOLS } from "@keelson/model-proxy";
import type { ModelRequest } from "@keelson/runs";

export interface Routers {
  readonly model: RoutedEngine | undefined;
  readonly providers: Providers;
  readonly now: Clock;
}

const QUESTION = "Reply with the word OK.";
const FAILURE_SECONDS = 60;

export const routesOf = ({ model, providers }: Routers, router: ModelRequest["router"]) =>
  (router === "models" ? model?.routes : providers.routes) ?? [];

/** The routes in the order in which they are configured, and which are local. A promoted order holds only while this does. */
export const configurationOf = (routers: Routers, router: ModelRequest["router"]) =>
  routesOf(routers, router)
    .map(({ name, local }) => (local ? `${name} (local)` : name))
    .join(", ");

/** How long one route takes over a short request, which has nobody's words in it. A provider is asked in the protocol of a real one, and for its model. */
export async function secondsAt(
  { model, providers, now }: Routers,
  router: ModelRequest["router"],
  name: string,
  like: ModelRequest | undefined,
  outer?: AbortSignal,
): Promise<number> {
  async function askModel(signal: AbortSignal) {
    const { engine } = model?.routes.find((route) => route.name === name) ?? {};
    return !!(await engine?.complete({
      messages: [{ role: "user", text: QUESTION }],
      tools: [],
      signal,
    }));
  }

  async function askProvider(signal: AbortSignal) {
    const protocol = Object.values(PROTOCOLS).find((one) => one.name === like?.api);
    if (!protocol) return false;
    const messages = [{ role: "user", content: QUESTION }];
    const fields = {
      chat: { messages },
      messages: { messages, max_tokens: 16 },
      responses: { input: QUESTION, store: false },
    };
    const { status, body } = await providers.send({ routes: [name], skipped: [] }, (provider) => ({
      path: protocol.path,
      signal,
      body: JSON.stringify({
        model: resolveModel(provider, { api: protocol.name, model: like?.model }),
        ...fields[protocol.name],
      }),
    }));
    // Read to its end, and not kept: it may have none.
    for await (const _ of body);
    return status < 300;
  }

  const began = now();
  const isAnswered = await withTimeout(
    FAILURE_SECONDS * 1000,
    outer,
    router === "models" ? askModel : askProvider,
  ).catch(() => false);
  outer?.throwIfAborted();
  // One jump of the clock must not outweigh all the other requests.
  return isAnswered
    ? Math.min(Math.max((now() - began) / 1000, 0), FAILURE_SECONDS)
    : FAILURE_SECONDS;
}
