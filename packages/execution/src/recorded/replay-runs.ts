import { allowCommand, type CallContext, replay } from "@keelson/checkpoint/internal";
import { recordsIn } from "@keelson/memory/internal";
import { explainVerdict, type Policy } from "@keelson/safety";
import { readRun } from "./recorded-run.js";

/** A policy's verdict on each call of each run in a file. It needs no store. */
export async function* replayRuns(path: string, policy: Policy, context: Partial<CallContext>) {
  for await (const record of recordsIn(path, "runs", context.signal)) {
    const { id, moments } = readRun(record);
    const judged = await replay(
      moments.filter((moment) => moment.kind !== "reply"),
      { policy: () => policy, context },
    );
    const verdicts = judged.map(({ call, verdict }) => ({
      callId: call.id,
      tool: call.name,
      ...verdict,
      explanation: explainVerdict(verdict),
      remedy: verdict.verdict === "ask" ? allowCommand(call.name, verdict) : undefined,
    }));
    yield { id, verdicts };
  }
}
