import type { Sensitivity } from "@keelson/core-contracts";
import { coreFault, isWithinCeiling, requirePermission } from "@keelson/core-contracts";
import type { RecallHit } from "@keelson/runs";
import { limitRecall } from "@keelson/runs";
import type { Seen } from "@keelson/safety";
import { hashWithSecret } from "./namer.js";
import type { Protocol, WireTurn } from "./protocols/protocol.js";
import { extractText } from "./protocols/protocol.js";
import type { ModelProxyDeps, ProxyRequest } from "./request.js";
import { readModelName } from "./request.js";

export interface RecalledMemories {
  /** The key of the step that records them. */
  readonly key: string;
  readonly hits: RecallHit[];
  readonly memories: readonly Seen[];
  /** What to add to the prompt. */
  readonly text: string;
}

/** The end user's profile and what bears on their last message, if the request asks for that and there is any. */
export async function recallMemories(
  { memory, providers }: ModelProxyDeps,
  { name: api }: Protocol,
  { caller, project, body, conversation, recalls, secret }: ProxyRequest,
  turns: readonly WireTurn[],
  sensitivity: Sensitivity,
): Promise<RecalledMemories | undefined> {
  const history = recalls
    ? turns.flatMap((turn) => (turn.kind === "user" ? extractText(turn.content) : []))
    : [];
  const query = history.findLast((text) => text.trim());
  if (!query) return undefined;
  if (!memory) throw coreFault("invalid_input", "This proxy has no memory to recall from.");
  requirePermission(caller, "memory:read");

  const isPrivate = !isWithinCeiling("internal", sensitivity);
  const need = { api, model: readModelName(body), sensitivity: "private", tokens: 0 } as const;
  // Only a conversation with a name is sure to be known again, and so to stay local.
  const staysLocal =
    (isPrivate || conversation !== undefined) &&
    isWithinCeiling(caller.grant.sensitivity, "private") &&
    (await providers.plan(need)).routes.length > 0;
  const prompt = { project, query, history, sensitivity };
  const { text, hits, evidence } = await memory.recallForChat(
    limitRecall(caller, staysLocal),
    prompt,
  );
  if (hits.length === 0) return undefined;
  const key = hashWithSecret(secret, `${query}${hits.map(({ id }) => id)}`);
  return { key, hits, memories: evidence, text };
}
