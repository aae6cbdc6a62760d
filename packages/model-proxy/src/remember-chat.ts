import type { Sensitivity } from "@keelson/core-contracts";
import {
  coreFault,
  cutText,
  isWithinCeiling,
  Name,
  requirePermission,
  toIso,
} from "@keelson/core-contracts";
import { toClientRunId } from "@keelson/runs";
import { labelMessage } from "@keelson/safety";
import type { RunIdentity } from "./identity/identify-run.js";
import { hashWithSecret } from "./namer.js";
import type { WireTurn } from "./protocols/protocol.js";
import { splitSkillTurn } from "./relayed-prompts.js";
import type { ModelProxyDeps, ProxyRequest } from "./request.js";

/** How many of the user's turns are read of what is new, and again of a history. */
const MAX_TURNS = 20;
/** A longer message is kept up to here. The run has the rest. */
const MAX_CHARACTERS = 20_000;

interface OwnWords {
  readonly role: "user";
  readonly content: string;
  readonly name?: string;
}

interface Chat {
  readonly identity: RunIdentity;
  readonly turns: readonly WireTurn[];
  /** The user's turns that a model wrote. */
  readonly delegated: ReadonlySet<WireTurn>;
  readonly sensitivity: Sensitivity;
  /** The id of the stored reply that the request goes on from. */
  readonly previous?: string;
}

/**
 * Stores in the end user's memory what they have just said, if the request asks for that. It is done
 * before recall, so the prompt has nothing that these words replace, and is the same when it is resent.
 */
export async function rememberChat(
  { memory, storeMessages, settings, spool, now }: ModelProxyDeps,
  { caller, project, secret, remembers, conversation: named }: ProxyRequest,
  { identity: { run, conversation, isStarted }, turns, delegated, sensitivity, previous }: Chat,
): Promise<void> {
  if (!remembers) return;
  if (!memory || !storeMessages)
    throw coreFault("invalid_input", "This proxy has no memory to fill.");
  if (settings?.journal === "metadata")
    throw coreFault(
      "invalid_input",
      "gateway.journal is metadata, so no message may be stored in memory. Set it to full, or send x-keelson-memory: false.",
    );
  requirePermission(caller, "memory:write");
  requirePermission(caller, "memory:read");

  const endUser = caller.onBehalfOf?.endUser;
  if (endUser === undefined || !isWithinCeiling(caller.grant.sensitivity, sensitivity)) return;
  await spool?.flush();
  const lastAt = turns.findLastIndex(({ kind }) => kind === "user");
  const repliedAt = turns.findLastIndex(({ kind }, at) => at < lastAt && kind === "assistant");
  const latest = listOwnWords(turns.slice(Math.max(repliedAt, 0), lastAt + 1), delegated);
  const speaker = { ...caller, speaksAs: caller.chatsAs ?? caller.speaksAs };
  const labels = { project, conversation, sensitivity };
  const whose = (said: readonly OwnWords[]) => ({
    project,
    endUser,
    texts: said.map(({ content }) => content),
  });
  // Two gateways that get the same request make the same ids. The run's id lets them be erased with it.
  const toId = (...parts: unknown[]) =>
    `${run.id}-${hashWithSecret(secret, JSON.stringify(parts))}`;
  const start = now();

  if (latest.length > 0) {
    const isUnnamed = named === undefined;
    const { count, after } = await memory.countStoredTurns(caller, {
      ...whose(latest),
      conversation,
      isUnnamed,
    });
    // While the store is busy `after` stands still, and only the request tells a later turn from a retry.
    const place = [after, previous, lastAt];
    const messages = latest
      .slice(count)
      .map((one, at) => ({ ...one, id: toId(place, at, one.content) }));
    if (messages.length > 0) await storeMessages(speaker, { ...labels, messages });
  }

  // Only a conversation's first request brings a history that is new. A later run of it follows an erasure.
  const isFirstRequest = !isStarted && run.id === toClientRunId({ caller, project, conversation });
  const earlier = isFirstRequest ? listOwnWords(turns.slice(0, repliedAt + 1), delegated) : [];
  if (earlier.length === 0) return;
  const isUnstored = await memory.findUnstoredTurns(caller, whose(earlier));
  const messages = earlier
    .map((one, at) => ({ ...one, id: toId(one.content), time: toIso(start - earlier.length + at) }))
    .filter((_, at) => isUnstored[at]);
  // The history may be examples and not the customer's own, so it must not reach their profile.
  if (messages.length > 0) await storeMessages(speaker, { ...labels, messages, unverified: true });
}

/** What the user typed in their last turns. */
function listOwnWords(turns: readonly WireTurn[], delegated: ReadonlySet<WireTurn>): OwnWords[] {
  const own = turns.flatMap((turn, at) =>
    turn.kind === "user" && !delegated.has(turn) ? { turn, at } : [],
  );
  return own.slice(-MAX_TURNS).flatMap(({ turn, at }) => {
    const reply = turns.slice(0, at).findLast(({ kind }) => kind === "assistant");
    const isAfterSkill =
      reply?.kind === "assistant" && reply.calls.some(({ name }) => name === "Skill");
    const content = readOwnWords(isAfterSkill ? splitSkillTurn(turn.content).typed : turn.content);
    return content ? { role: "user", content, name: Name.safeParse(turn.speaker).data } : [];
  });
}

/** A message without its documents, `<external>` and `<private>` text, recalled memory and client's notes. */
const readOwnWords = (content: unknown) =>
  cutText(
    labelMessage("user", content, { origin: "user" })
      .flatMap(({ role, origin, text }) => (role === "user" && origin === "user" ? text : []))
      .join("\n")
      .trim(),
    MAX_CHARACTERS,
  );
