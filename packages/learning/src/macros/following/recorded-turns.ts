import { parseRecordedRun, readJsonRecords } from "@keelson/memory";
import { type PastCall, parseOutput, type RunTurn } from "@keelson/runs";

/** Each run of a file, as the turns that it would have in the journal. It needs no store. */
export async function* recordedTurns(path: string, signal?: AbortSignal) {
  for await (const record of readJsonRecords(path, "runs", signal)) {
    const { id, moments } = parseRecordedRun(record);
    const turns: RunTurn[] = [];
    for (const moment of moments) {
      if (moment.kind === "user") turns.push({ ...moment, kind: "user", origin: "external" });
      else if (moment.kind === "reply") turns.push({ ...moment, kind: "model" });
      else if (moment.kind === "result")
        (moment.call as PastCall).answer = { ...parseOutput(moment.text), isError: false };
    }
    yield { id, turns };
  }
}
