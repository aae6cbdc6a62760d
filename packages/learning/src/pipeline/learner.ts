import { type Follower, payloadOf } from "@keelson/event-store";
import { lockProjects, MemoryWritten, SYSTEM_CALLER } from "@keelson/memory";
import { OutcomeReported, UserMessage } from "@keelson/runs";
import { learnStatement, readLearnableMessage } from "../conversations/learn-statement.js";
import { extractStatements } from "../conversations/statements.js";
import type { LearningDeps } from "../deps.js";
import { learnFromOutcome } from "../outcomes/learn-from-outcome.js";
import { proposeImprovements } from "./improvements.js";
import type { Lesson } from "./lesson.js";

/**
 * Builds the journal follower that turns verified outcomes and users' messages into memories. It
 * writes each memory in the transaction that moves the follower past the event, and sees its own
 * writes only after they commit. `onLesson` is told the result for each outcome and statement.
 */
export function createLearner(
  deps: LearningDeps,
  onLesson: (lesson: Lesson) => void = () => {},
): Follower {
  return {
    name: "learner",
    types: [OutcomeReported.type, UserMessage.type, MemoryWritten.type],

    async handle(tx, events) {
      const work = events.flatMap((event) => {
        const { project } = event;
        const report = payloadOf(OutcomeReported, event);
        if (report && !report.verified) onLesson({ unlearned: "unverified" });
        if (report?.verified) return { project, learn: () => learnFromOutcome(deps, tx, event) };
        const heard = readLearnableMessage(event);
        return (heard ? extractStatements(heard.text) : []).map((said) => ({
          project,
          learn: async () => heard && learnStatement(deps, tx, heard, said),
        }));
      });

      await lockProjects(
        deps.memory.joinTransaction(SYSTEM_CALLER, tx),
        work.map(({ project }) => project),
      );
      for (const { learn } of work) {
        const lesson = await learn();
        if (lesson) onLesson(lesson);
      }
      await proposeImprovements(deps, tx, events);
    },
  };
}
