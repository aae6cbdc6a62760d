import { coreFault, excessOf, FULL_GRANT, NO_GRANT } from "@keelson/core-contracts/internal";
import { eventIdOf, payloadOf } from "@keelson/event-store/internal";
import type { Json, Protocol, Turn } from "@keelson/inference/internal";
import { ModelAnswered, StepProposed } from "../events.js";
import { phaseIdentity } from "../steps/phases.js";
import { ToolStep } from "../steps/tool-records.js";
import type { Exchange, ProxyDeps } from "./exchange.js";
import { type Entry, type Keyed, messageIdentity } from "./history.js";
import { replyIdentity } from "./record.js";

/** The reply that a request goes on from, where the provider keeps the conversation. */
export async function previousReply(
  { database, journal }: ProxyDeps,
  { continuing }: Protocol,
  { caller, project, body }: Exchange,
) {
  const id = continuing?.from(body);
  if (id === undefined) return undefined;
  const find = async (identities: string[]) => {
    const ids = identities.map((identity) => eventIdOf(project, identity));
    const found = await journal.find(database, FULL_GRANT, ids);
    return ids.map((one) => found.get(one));
  };

  const [event] = await find([replyIdentity(caller, id)]);
  const reply = payloadOf(ModelAnswered, event);
  // Every customer shares the provider's key, so this is all that keeps one out of another's history.
  if (!event || !reply)
    throw coreFault(
      "invalid_input",
      `${continuing?.field} must be a reply that this key and end user got through the gateway.`,
    );
  if (excessOf({ ...NO_GRANT, ...reply.reach }, caller.grant))
    throw coreFault(
      "scope_denied",
      "That reply was given while you could read more than now. Start a new conversation.",
    );

  const run = { id: event.stream, project, actor: event.actor };
  const proposals = await find(reply.calls.map(({ key }) => phaseIdentity(run, key, "proposal")));
  const made = reply.calls.map(({ key, id, name }, at): Keyed => {
    const proposed = ToolStep.proposal.safeParse(payloadOf(StepProposed, proposals[at])?.proposal);
    return { key, call: { id, name, arguments: proposed.data?.arguments ?? "" } };
  });
  return { ...reply, id, made, project, sensitivity: event.sensitivity, version: event.version };
}
export type Previous = NonNullable<Awaited<ReturnType<typeof previousReply>>>;

/** The provider still has the calls that the client never got, and wants an answer to each. */
export function resume({ continuing }: Protocol, body: Json, previous: Previous, turns: Turn[]) {
  const answered = new Set(turns.flatMap((turn) => (turn.kind === "result" ? turn.callId : [])));
  const answers = previous.calls.flatMap(({ id, name, removed }) => {
    if (answered.has(id) || !(removed || previous.madeIn)) return [];
    const text = removed
      ? "This call was not allowed here."
      : "This call was handed over earlier, and may have run. Do not repeat it.";
    return { call: { id, name, arguments: "" }, text };
  });
  continuing?.resume(body, previous.madeIn ?? previous.id, answers);
}

/** A request that goes on from a reply does not show that its words have been said before, but the journal does. */
export async function namedApart(
  { database, journal }: ProxyDeps,
  previous: Previous | undefined,
  entries: Entry[],
): Promise<Entry[]> {
  if (!previous) return entries;
  const idOf = (entry: Entry) =>
    "name" in entry && entry.kind !== "system"
      ? eventIdOf(previous.project, messageIdentity(entry))
      : undefined;
  const stored = await journal.find(
    database,
    FULL_GRANT,
    entries.flatMap((entry) => idOf(entry) ?? []),
  );
  return entries.map((entry) => {
    const isRepeated = (stored.get(idOf(entry) ?? "")?.version ?? Infinity) < previous.version;
    return isRepeated && "name" in entry
      ? { ...entry, name: `${entry.name}-${previous.version}` }
      : entry;
  });
}
