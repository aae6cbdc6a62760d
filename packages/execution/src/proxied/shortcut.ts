import { draft } from "@keelson/event-store";
import {
  type Protocol,
  tokensIn,
  toolChoicesIn,
  type Turn as WireTurn,
  writeJson,
} from "@keelson/inference/internal";
import { MacroFollowed } from "../events.js";
import type { PastCall, Turn } from "../history/past-run.js";
import { shortcutFor } from "../promoted.js";
import { envelopeOf } from "../steps/phases.js";
import { said } from "../steps/said.js";
import { type Exchange, modelIn, type ProxyDeps, type Relayed } from "./exchange.js";
import type { Opened } from "./open-exchange.js";
import { ownReply } from "./own-reply.js";
import { reviewProposal } from "./review.js";

/** Answers with a promoted macro's next calls, where the provider that would be asked has opted in. */
export async function takeShortcut(
  deps: ProxyDeps,
  protocol: Protocol,
  { caller, project, body }: Exchange,
  opened: Opened,
): Promise<Relayed | undefined> {
  const { providers, journal, promoted } = deps;
  const { context, record, previous, turns } = opened;
  const last = turns.findLast((turn) => turn.kind !== "user" || turn.text.trim());
  // A provider that keeps the conversation would never hear of the turn.
  const isStateless = !previous && !protocol.continuing?.isKept(body);
  if (!isStateless || last?.kind !== "result" || !providers.routes.some(({ macros }) => macros))
    return undefined;

  const need = {
    api: protocol.name,
    model: modelIn(body),
    tokens: tokensIn(writeJson(body)),
    tools: true,
  };
  const order = await promoted?.order({ id: record.run, project }, "providers");
  const [first] = (await providers.plan({ ...need, order, sensitivity: record.sensitivity }))
    .routes;
  const { names, atOnce } = toolChoicesIn(body);
  const isOptedIn = providers.routes.some(({ name, macros }) => name === first && macros);
  const shortcut =
    isOptedIn && (await shortcutFor(deps, context, names, () => asTurns(turns, opened)));
  if (!shortcut) return undefined;

  const proposal = { text: "", calls: shortcut.calls.slice(0, atOnce), cutOff: false };
  const { reviewed, calls, judged } = await reviewProposal(deps, opened, proposal);
  const kept = reviewed.calls.flatMap((call) => call ?? []);
  // A rate can stop what was foreseen to pass.
  if (kept.length === 0) return undefined;

  const envelope = envelopeOf({ id: record.run, project, actor: caller.entityId });
  const followed = { macro: shortcut.macro, name: shortcut.name, calls: kept.length };
  await record.reply(
    { api: protocol.name, model: need.model, outcome: "macro", calls },
    { judged },
    async (tx) => {
      await journal.append(tx, [
        draft(MacroFollowed, followed, {
          ...envelope,
          origin: "agent",
          sensitivity: record.sensitivity,
        }),
      ]);
    },
  );
  return ownReply(deps, protocol, body, kept, { id: deps.ids("reply"), run: record.run });
}

/** With each result as it was admitted. */
function asTurns(wire: readonly WireTurn[], { results }: Opened): Turn[] {
  const outputs = results.values();
  const made = new Map<string, PastCall>();
  const turns: Turn[] = [];
  for (const turn of wire) {
    const last = turns.at(-1);
    if (turn.kind === "user" && turn.text.trim())
      turns.push({ kind: "user", text: turn.text, origin: "external" });
    if (turn.kind === "assistant") {
      const calls = turn.calls.map((call): PastCall => ({ ...call }));
      for (const call of calls) made.set(call.id, call);
      // Some protocols give each call of one reply as an item of its own.
      if (last?.kind === "model" && !last.calls.some(({ answer }) => answer))
        last.calls.push(...calls);
      else turns.push({ kind: "model", text: turn.text, calls });
    }
    if (turn.kind !== "result") continue;
    const [call, { texts = [], isError = true, handle } = {}] = [
      made.get(turn.callId),
      outputs.next().value?.output,
    ];
    if (call)
      call.answer = { ...said(texts.join("\n"), texts), isError: isError || handle !== undefined };
  }
  return turns;
}
