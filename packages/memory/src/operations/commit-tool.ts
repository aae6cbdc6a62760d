import type { Caller, Origin, Sensitivity } from "@keelson/core-contracts";
import { limitToAgentOrigin, requirePermission } from "@keelson/core-contracts";
import { z } from "zod";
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
  const { text, type, rationale } = remember.input.shape;
  // Models send null for a field that they leave unset.
  const input = z.strictObject({ text, type: type.nullable(), rationale: rationale.nullable() });
  return {
    name,
    description: remember.summary,
    input,
    run(given: z.output<typeof input>, { run, signal }: { run?: CallingRun; signal: AbortSignal }) {
      if (!run) throw new Error(`${name} works only in a run.`);
      const { id: conversation, project, sensitivity } = run;
      const caller = limitToAgentOrigin(run.caller);
      if (permission) requirePermission(caller, permission);
      const origin = run.origin === "external" ? "external" : "agent";
      const statement = {
        text: given.text,
        type: given.type ?? undefined,
        rationale: given.rationale ?? undefined,
      };
      return remember.run(
        { ...services, caller, signal },
        { ...statement, project, conversation, origin, sensitivity },
      );
    },
  };
}
