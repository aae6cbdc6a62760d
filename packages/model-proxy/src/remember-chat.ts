import type { Sensitivity } from "@keelson/core-contracts";
import {
  coreFault,
  cutText,
  isWithinCeiling,
  Name,
  requirePermission,
} from "@keelson/core-contracts";
import { labelMessage } from "@keelson/safety";
import type { RunIdentity } from "./identity/identify-run.js";
import { hashWithSecret } from "./namer.js";
import type { WireTurn } from "./protocols/protocol.js";
import { splitSkillTurn } from "./relayed-prompts.js";
import type { ModelProxyDeps, ProxyRequest } from "./request.js";

const MAX_TURNS = 20;
/** A longer message is kept up to here. The run has the rest. */
const MAX_CHARACTERS = 20_000;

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
  { memory, storeMessages, settings, spool }: ModelProxyDeps,
  { caller, project, secret, remembers, conversation: named }: ProxyRequest,
  { identity: { run, conversation }, turns, delegated, sensitivity, previous }: Chat,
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
  const said = listLatestWords(turns, delegated);
  if (said.length === 0) return;

  const { count, after } = await memory.countStoredTurns(caller, {
    project,
    endUser,
    conversation,
    isUnnamed: named === undefined,
    texts: said.map(({ content }) => content),
  });
  // While the store is busy `after` stands still, and only the request tells a later turn from a retry.
  const place = [after, previous, turns.findLastIndex(({ kind }) => kind === "user")];
  // Two gateways that get the same request make the same ids. The run's id lets them be erased with it.
  const messages = said.slice(count).map((message, at) => ({
    ...message,
    id: `${run.id}-${hashWithSecret(secret, JSON.stringify([place, at, message.content]))}`,
  }));
  if (messages.length === 0) return;
  const speaker = { ...caller, speaksAs: caller.chatsAs ?? caller.speaksAs };
  await storeMessages(speaker, { project, conversation, sensitivity, messages });
}

/**
 * What the user typed in their last turn, or in several with no reply between them. Earlier turns
 * were stored when they were new, or else are a history that anyone may have written, such as examples.
 */
function listLatestWords(turns: readonly WireTurn[], delegated: ReadonlySet<WireTurn>) {
  const upToLast = turns.slice(0, turns.findLastIndex(({ kind }) => kind === "user") + 1);
  const repliedAt = upToLast.findLastIndex(({ kind }) => kind === "assistant");
  const reply = upToLast[repliedAt];
  const isAfterSkill =
    reply?.kind === "assistant" && reply.calls.some(({ name }) => name === "Skill");

  const latest = upToLast.slice(repliedAt + 1).slice(-MAX_TURNS);
  return latest.flatMap((turn) => {
    if (turn.kind !== "user" || delegated.has(turn)) return [];
    const typed = isAfterSkill ? splitSkillTurn(turn.content).typed : turn.content;
    const content = readOwnWords(typed);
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
