import { text } from "node:stream/consumers";
import type { Clock } from "@keelson/core-contracts";
import type { ModelRequest } from "@keelson/execution";
import { modelAt, PROTOCOLS, type Providers, type RoutedEngine } from "@keelson/inference";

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
  const signal = AbortSignal.any([
    AbortSignal.timeout(FAILURE_SECONDS * 1000),
    ...(outer ? [outer] : []),
  ]);

  async function askModel() {
    const { engine } = model?.routes.find((route) => route.name === name) ?? {};
    return !!(await engine?.complete({
      messages: [{ role: "user", text: QUESTION }],
      tools: [],
      signal,
    }));
  }

  async function askProvider() {
    const protocol = Object.values(PROTOCOLS).find((one) => one.name === like?.api);
    if (!protocol) return false;
    const messages = [{ role: "user", content: QUESTION }];
    const fields = {
      chat: { messages },
      messages: { messages, max_tokens: 16 },
      responses: { input: QUESTION, store: false },
    };
    const { status, body } = await providers.send({ routes: [name], skipped: [] }, (provider) => ({
      ...{ path: protocol.path, signal },
      body: JSON.stringify({
        model: modelAt(provider, { api: protocol.name, model: like?.model }),
        ...fields[protocol.name],
      }),
    }));
    await text(body);
    return status < 300;
  }

  const began = now();
  const isAnswered = await (router === "models" ? askModel() : askProvider()).catch(() => false);
  outer?.throwIfAborted();
  return isAnswered ? (now() - began) / 1000 : FAILURE_SECONDS;
}
