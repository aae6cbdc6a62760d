import type { ProviderResponse } from "@keelson/inference";
import { toResponseBody } from "@keelson/inference";
import { redactValue } from "@keelson/safety";
import { z } from "zod";
import type { Exchange } from "./exchange.js";
import type { ProposedReply } from "./protocols/protocol.js";
import { appendText, MAX_READ_CHARACTERS } from "./protocols/reply-text.js";
import type { ModelProxyDeps } from "./request.js";

const CachedReply = z.object({ route: z.string(), id: z.string().optional(), text: z.string() });

export interface ResponseCache {
  /** An earlier reply as the provider gave it, so its calls are judged again. It has an id of its own, and was `madeIn` the provider's. */
  readonly hit?: {
    readonly route: string;
    readonly madeIn?: string;
    readonly body: AsyncIterable<string>;
  };
  /** The answer's body. `keep` stores what has been read of it. */
  copy(answer: ProviderResponse & { provider: { name: string } }): AsyncIterable<string>;
  keep(proposal: ProposedReply): Promise<void>;
}

const NO_CACHE: ResponseCache = { copy: ({ body }) => body, keep: async () => {} };

/** Looks for the reply to an exact repeat of a request, where `reuseSeconds` is set. */
export async function lookUpResponseCache(
  { settings = {}, ids }: ModelProxyDeps,
  { conversation, request }: Exchange,
  question: unknown,
): Promise<ResponseCache> {
  if (!settings.reuseSeconds || settings.journal === "metadata") return NO_CACHE;
  const place = await conversation.findReusable(
    question,
    settings.reuseSeconds,
    request.conversation,
  );
  if ("earlier" in place) {
    const { route, id, text } = CachedReply.parse(JSON.parse(place.earlier));
    const renamed = id ? text.replaceAll(JSON.stringify(id), JSON.stringify(ids("reply"))) : text;
    return { ...NO_CACHE, hit: { route, madeIn: id, body: toResponseBody(renamed) } };
  }

  const copied = { route: "", text: "" };
  return {
    async *copy({ body, provider }) {
      copied.route = provider.name;
      for await (const text of body) {
        copied.text = appendText(copied.text, text);
        yield text;
      }
    },
    async keep({ id, text, calls, cutOff }) {
      if (copied.text.length >= MAX_READ_CHARACTERS) return;
      // A stream splits a credential, so it is looked for in the whole reply.
      const { kinds } = await redactValue([text, calls, copied.text]);
      if (!cutOff && kinds.length === 0) await place.keep(JSON.stringify({ ...copied, id }));
    },
  };
}
