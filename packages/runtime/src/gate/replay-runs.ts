import {
  type CallContext,
  formatAllowCommand,
  type ReplayedEntry,
  replayRecording,
} from "@keelson/checkpoint";
import { parseRecordedRun, type RecordedEntry, readJsonRecords } from "@keelson/memory";
import { explainVerdict, type Policy } from "@keelson/safety";

function toReplayed(moment: RecordedEntry): ReplayedEntry {
  if (moment.kind === "call" || moment.kind === "result") return moment;
  return {
    kind: "message",
    role: moment.kind === "reply" ? "assistant" : moment.kind,
    content: moment.content,
  };
}

/** Yields a policy's verdict on each call of each run in a file. It needs no store. */
export async function* replayRuns(path: string, policy: Policy, context: Partial<CallContext>) {
  for await (const record of readJsonRecords(path, "runs", context.signal)) {
    const { id, moments } = parseRecordedRun(record);
    const judged = await replayRecording(moments.map(toReplayed), {
      policy: () => policy,
      context,
    });
    const verdicts = judged.map(({ call, verdict }) => ({
      callId: call.id,
      tool: call.name,
      ...verdict,
      explanation: explainVerdict(verdict),
      remedy: verdict.verdict === "ask" ? formatAllowCommand(call.name, verdict) : undefined,
    }));
    yield { id, verdicts };
  }
}
