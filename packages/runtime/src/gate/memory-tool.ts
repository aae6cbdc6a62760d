import { defineTool } from "@keelson/capabilities";
import { limitToAgentOrigin, requirePermission } from "@keelson/core-contracts";
import { type MemoryServices, memoryOperations } from "@keelson/memory";

const { remember } = memoryOperations;

/** Lets the model of one of Keelson's own runs save a memory, under the labels of all that it has read. */
export const memoryTool = (services: MemoryServices) =>
  defineTool({
    name: "memory_commit",
    description: remember.summary,
    input: remember.input.pick({ text: true, type: true, rationale: true }),
    run(statement, { run, signal }) {
      if (!run) throw new Error("memory_commit works only in a run.");
      const { id: conversation, project, sensitivity } = run;
      const caller = limitToAgentOrigin(run.caller);
      requirePermission(caller, "memory:propose");
      const origin = run.origin === "external" ? "external" : "agent";
      return remember.run(
        { ...services, caller, signal },
        { ...statement, project, conversation, origin, sensitivity },
      );
    },
  });
