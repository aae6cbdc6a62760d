import type { Proposal } from "@keelson/inference/internal";
import type { Judged } from "./drafts.js";
import type { ProxyDeps } from "./exchange.js";
import { saidIn } from "./history.js";
import type { Opened } from "./open-exchange.js";
import { namedApart } from "./previous-reply.js";
import { unambiguous } from "./unambiguous.js";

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
