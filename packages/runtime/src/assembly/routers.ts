import { type Providers, type RoutedEngine, resolveModel } from "@keelson/inference";
import { PROTOCOLS } from "@keelson/model-proxy";
import type { Routers } from "@keelson/promotion";

const QUESTION = "Reply with the word OK.";
const messages = [{ role: "user", content: QUESTION }];
const PROBE_FIELDS = {
  chat: { messages },
  messages: { messages, max_tokens: 16 },
  responses: { input: QUESTION, store: false },
};

/** Presents the chat models and the providers to promotion, which times their routes. */
export const createRouters = (model: RoutedEngine | undefined, providers: Providers): Routers => ({
  models: {
    routes: model?.routes ?? [],
    async probe(route, _, signal) {
      const { engine } = model?.routes.find(({ name }) => name === route) ?? {};
      return !!(await engine?.complete({
        messages: [{ role: "user", text: QUESTION }],
        tools: [],
        signal,
      }));
    },
  },
  providers: {
    routes: providers.routes,
    async probe(route, example, signal) {
      const protocol = Object.values(PROTOCOLS).find(({ name }) => name === example?.api);
      if (!protocol) return false;
      const { status, body } = await providers.send(
        { routes: [route], skipped: [] },
        (provider) => ({
          path: protocol.path,
          signal,
          body: JSON.stringify({
            model: resolveModel(provider, { api: protocol.name, model: example?.model }),
            ...PROBE_FIELDS[protocol.name],
          }),
        }),
      );
      // The body is timed to its end but not kept, since it may be endless.
      for await (const _ of body);
      return status < 300;
    },
  },
});
