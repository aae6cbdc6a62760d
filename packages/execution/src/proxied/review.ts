import { nestsTooDeep, type ToolCall } from "@keelson/core-contracts";
import { type Proposal, readJson, writeJson } from "@keelson/inference";
import type { Judged } from "./drafts.js";
import type { ProxyDeps } from "./exchange.js";
import { saidIn } from "./history.js";
import type { Opened } from "./open-exchange.js";
import { namedApart } from "./previous-reply.js";

const DENIED = "I can't do that.";
const HELD = "That needs a person's approval first.";

/** Judges a reply's calls in turn, and says what the client is to get. */
export async function reviewProposal(
  deps: ProxyDeps,
  { context, namer, previous, results }: Opened,
  { text, calls, cutOff }: Proposal,
) {
  const { checkpoint, settings, ids } = deps;
  const judged: Judged[] = [];
  for (const call of cutOff ? [] : calls.map(unambiguous)) {
    const judgement = await checkpoint.judge(context, call);
    // One that goes out is named as the client will send it back.
    judged.push({ call, judgement, key: judgement.proceeds ? namer.call(call) : ids("call") });
  }
  const kept = judged.map(({ call, judgement }) => (judgement.proceeds ? call : undefined));

  const stopped = judged.filter(({ judgement }) => !judgement.proceeds);
  const held = stopped.flatMap(({ call, judgement: { verdict, hold } }) =>
    verdict.verdict === "ask" && hold ? { id: hold, tool: call.name } : [],
  );
  const denied = stopped.flatMap(({ judgement: { verdict } }) =>
    verdict.verdict === "deny" ? verdict.reason : [],
  );
  const words = held.length > 0 ? (settings.heldText ?? HELD) : (settings.deniedText ?? DENIED);
  const notice =
    stopped.length > 0 && !kept.some(Boolean) ? `${text && "\n\n"}${words}` : undefined;
  const withheld = results.flatMap(({ output }) => output.handle ?? []);
  const told = { run: context.run, holds: held.map(({ id }) => id), denied, withheld };
  const extra = stopped.length + withheld.length > 0 ? { keelson: told } : undefined;

  return {
    reviewed: { calls: kept, notice, extra },
    said: await namedApart(
      deps,
      previous,
      saidIn({ kind: "assistant", text: text + (notice ?? "") }, context, namer),
    ),
    calls: calls.map(({ id, name }, at) => ({
      id,
      name,
      key: judged[at]?.key ?? "",
      removed: !kept[at],
      hold: judged[at]?.judgement.hold,
    })),
    judged,
    held,
  };
}

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"\s*(:)?/g;
const namesIn = (json: string) => [...json.matchAll(STRING)].filter(([, colon]) => colon).length;

/** Parsers disagree about a name that is given twice, so such arguments go out as they were read. */
function unambiguous(call: ToolCall): ToolCall {
  const read = nestsTooDeep(call.arguments) ? undefined : readJson(call.arguments);
  if (!read) return call.arguments.trim() === "" ? { ...call, arguments: "{}" } : call;
  const written = writeJson(read);
  return namesIn(written) === namesIn(call.arguments) ? call : { ...call, arguments: written };
}
