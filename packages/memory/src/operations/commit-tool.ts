import type { Caller, Origin, Sensitivity } from "@keelson/core-contracts";
import { limitToAgentOrigin, requirePermission } from "@keelson/core-contracts";
import type { z } from "zod";
import type { MemoryServices } from "./operation.js";
import { writeOperations } from "./write-operations.js";

/** The run that calls the tool, with the labels of everything that its model has read. */
interface CallingRun {
  readonly id: string;
  readonly project: string;
  readonly caller: Caller;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
}

/**
 * Derives from the `remember` operation the tool with which a run's model saves a memory. The run
 * supplies the labels. Pass the result to `defineTool`.
 */
export function deriveCommitTool(services: MemoryServices) {
  const { remember } = writeOperations;
  const { tool: name = remember.name, permission } = remember;
  const input = remember.input.pick({ text: true, type: true, rationale: true });
  return {
    name,
    description: remember.summary,
    input,
    run(
      statement: z.output<typeof input>,
      { run, signal }: { run?: CallingRun; signal: AbortSignal },
    ) {
      if (!run) throw new Error(`${name} works only in a run.`);
      const { id: conversation, project, sensitivity } = run;
      const caller = limitToAgentOrigin(run.caller);
      if (permission) requirePermission(caller, permission);
      const origin = run.origin === "external" ? "external" : "agent";
      return remember.run(
        { ...services, caller, signal },
        { ...statement, project, conversation, origin, sensitivity },
      );
    },
  };
}
