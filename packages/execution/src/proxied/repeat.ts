import type { CallContext } from "@keelson/checkpoint/internal";
import { type Answer, asBody, type Proposal } from "@keelson/inference/internal";
import { redactValue } from "@keelson/safety/internal";
import { z } from "zod";
import type { ProxyDeps } from "./exchange.js";

const Kept = z.object({ route: z.string(), id: z.string().optional(), text: z.string() });

export interface Repeat {
  /** As the provider gave it, so its calls are judged again. It has an id of its own, and was `madeIn` the provider's. */
  readonly earlier?: {
    readonly route: string;
    readonly madeIn?: string;
    readonly body: AsyncIterable<string>;
  };
  /** The answer's body, of which `keep` stores what has been read. */
  copying(answer: Answer & { provider: { name: string } }): AsyncIterable<string>;
  keep(proposal: Proposal): Promise<void>;
}

const NONE: Repeat = { copying: ({ body }) => body, keep: async () => {} };

/** Serves an exact repeat of a request, where that is configured. */
export async function repeatOf(
  { checkpoint, settings, ids }: ProxyDeps,
  context: CallContext,
  request: unknown,
): Promise<Repeat> {
  if (!settings.reuseSeconds || settings.journal === "metadata") return NONE;
  const place = await checkpoint.reusable(context, request, settings.reuseSeconds);
  if ("earlier" in place) {
    const { route, id, text } = Kept.parse(JSON.parse(place.earlier));
    return {
      ...NONE,
      earlier: {
        route,
        madeIn: id,
        body: asBody(id ? text.replaceAll(JSON.stringify(id), JSON.stringify(ids("reply"))) : text),
      },
    };
  }

  const copy = { route: "", text: "" };
  return {
    async *copying({ body, provider }) {
      copy.route = provider.name;
      for await (const text of body) {
        copy.text += text;
        yield text;
      }
    },
    async keep({ id, text, calls, cutOff }) {
      // A stream splits a credential, so it is looked for in the whole reply.
      const { kinds } = await redactValue([text, calls, copy.text]);
      if (!cutOff && kinds.length === 0) await place.keep(JSON.stringify({ ...copy, id }));
    },
  };
}
