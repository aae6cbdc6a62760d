import { type Follower, payloadOf } from "@keelson/event-store";
import { KEEPER, lockProjects, MemoryWritten } from "@keelson/memory/internal";
import { OutcomeReported, UserMessage } from "@keelson/runs";
import { heardIn, learnStatement } from "../conversations/learn-statement.js";
import { statementsIn } from "../conversations/statements.js";
import type { LearningDeps } from "../deps.js";
import { learnFromOutcome } from "../outcomes/learn-from-outcome.js";
import { proposeImprovements } from "./improvements.js";
import type { Lesson } from "./stages.js";

/**
 * The one pipeline. Each outcome and each message is validated, weighed, classified, distilled and written through memory, in
 * the transaction that moves the follower past it. It hears of its own writes only once they have committed.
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
        const heard = heardIn(event);
        return (heard ? statementsIn(heard.text) : []).map((said) => ({
          project,
          learn: async () => heard && learnStatement(deps, tx, heard, said),
        }));
      });

      await lockProjects(
        deps.memory.within(KEEPER, tx),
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
