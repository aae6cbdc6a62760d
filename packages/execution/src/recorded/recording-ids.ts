import { stableId } from "@keelson/core-contracts/internal";

/** The run that a recording becomes. `ref` is the id that it came with. */
export const recordedRunId = (project: string, ref: string) => stableId("run", project, ref);

/** That of a recording's events, counted from 1. */
export const recordedIdentity = (ref: string, count: number) => `run ${ref} (event ${count})`;
