import { type Projection, payloadOf } from "@keelson/event-store";
import { hasStatements, lockProjects, MemoryWritten, SYSTEM_CALLER } from "@keelson/memory";
import { OutcomeReported, UserMessage } from "@keelson/runs";
import { learnStatements, readLearnableMessage } from "../conversations/learn-statement.js";
import type { LearningDeps } from "../deps.js";
import { learnFromOutcome } from "../outcomes/learn-from-outcome.js";
import { proposeImprovements } from "./improvements.js";
import type { Lesson } from "./lesson.js";

interface Work {
  readonly project: string;
  learn(): Promise<(Lesson | undefined)[]>;
}

/**
 * Builds the journal follower that turns verified outcomes and users' messages into memories. It
 * writes each memory in the transaction that moves the follower past the event, and sees its own
 * writes only after they commit. `onLesson` is told the result for each outcome and statement.
 */
export function createLearner(
  deps: LearningDeps,
  onLesson: (lesson: Lesson) => void = () => {},
): Projection {
  return {
    name: "learner",
    // A new version goes over the journal again, for what the earlier rules passed by. Whatever was
    // learned before is known by its key, so there is nothing to reset.
    version: 1,
    reset: async () => {},
    types: [OutcomeReported.type, UserMessage.type, MemoryWritten.type],

    async handle(tx, events) {
      const work = events.flatMap((event): Work | [] => {
        const { project } = event;
        const report = payloadOf(OutcomeReported, event);
        if (report && !report.verified) onLesson({ unlearned: "unverified" });
        if (report?.verified)
          return { project, learn: async () => [await learnFromOutcome(deps, tx, event)] };
        const heard = readLearnableMessage(event);
        if (!heard || !hasStatements(heard.text)) return [];
        return { project, learn: () => learnStatements(deps, tx, heard) };
      });

      await lockProjects(
        deps.memory.joinTransaction(SYSTEM_CALLER, tx),
        work.map(({ project }) => project),
      );
      for (const { learn } of work)
        for (const lesson of await learn()) if (lesson) onLesson(lesson);
      await proposeImprovements(deps, tx, events);
    },
  };
}
