import { getErrorCode, getErrorMessage, Id, toIso, warn } from "@keelson/core-contracts";
import { applyRowChange } from "@keelson/database";
import type { Follower } from "@keelson/event-store";
import type { ChatEngine } from "@keelson/inference";
import { defineJob, type JobType } from "@keelson/jobs";
import {
  createLearner,
  type Extraction,
  isWorthReading,
  type LearningDeps,
  type Lesson,
  suggestFromMessage,
} from "@keelson/learning";
import { SYSTEM_CALLER } from "@keelson/memory";
import { type Budgets, UserMessage } from "@keelson/runs";
import { z } from "zod";
import { createChargedModel } from "../assembly/charged-model.js";
import type { Stores } from "../assembly/stores.js";

export interface ExtractionWork extends Extraction {
  readonly job: JobType;
  /** Queues a job for each user's message, in the transaction that moves it past that message. */
  readonly follower: Follower;
}

interface ExtractionDeps extends Stores {
  readonly budgets: Budgets;
  readonly model: ChatEngine;
  readonly learning: LearningDeps;
  readonly onError?: (error: unknown) => void;
}

/** Configuring a model does not send it a whole history. */
const MAX_AGE_MS = 7 * 86_400_000;

const BUDGET_SPENT =
  "Its token budget is spent. It goes on as that frees up, or once you raise budgets.extraction and budgets.unattended in config.yaml.";

/** Facts are extracted by a job for each message, so that a model that is slow or down holds up no write. */
export function createExtractionWork(deps: ExtractionDeps): ExtractionWork {
  const { database, journal, jobs, now, learning, model, onError = warn } = deps;
  // Usage names no end user, since they may be erased before it is recorded.
  const getModel = (project: string) =>
    createChargedModel(deps, model, SYSTEM_CALLER, project, ["extraction", "unattended"]);
  const listeners = new Set<(lesson: Lesson) => void>();

  const job = defineJob({
    kind: "learning.extract",
    payload: z.strictObject({ message: Id, project: z.string() }),
    // The wait between attempts grows to an hour, so a message waits for about a year.
    maxAttempts: 10_000,
    async run({ message, project }, { signal, attempt }) {
      // The rules go first, so that the model does not store their statements in other words.
      await journal.catchUp(database, createLearner(learning), signal);
      try {
        for (const lesson of await suggestFromMessage(learning, getModel(project), message, signal))
          for (const listener of listeners) listener(lesson);
      } catch (cause) {
        const code = getErrorCode(cause);
        if (code === "budget_exhausted") throw new Error(BUDGET_SPENT, { cause });
        // Each attempt at a reply that cannot be read is paid for.
        if (code !== "suggestion_unreadable" || attempt === 1) throw cause;
        onError(new Error(`No facts were extracted from ${message}. ${getErrorMessage(cause)}`));
      }
    },
  });

  const follower: Follower = {
    name: "extractor",
    types: [UserMessage.type],
    async handle(tx, events) {
      for (const event of events) {
        const { id: message, project, recordedAt, version } = event;
        if (recordedAt < now() - MAX_AGE_MS || !isWorthReading(event)) continue;
        // Jobs that are due together run in the order of their ids.
        const order = `${toIso(recordedAt).replace(/\D/g, "")}_${`${version}`.padStart(9, "0")}`;
        const options = {
          id: `extract_${order}_${message}`,
          subject: message,
          runAt: Math.min(recordedAt, now()),
        };
        await applyRowChange(tx, jobs.draftEnqueue(job, { message, project }, options));
      }
    },
  };

  return {
    job,
    follower,

    async catchUp(onLesson, signal) {
      await journal.catchUp(database, follower, signal);
      const waiting = (await jobs.unfinished(database, job.kind)).map(({ id }) => id).sort();
      listeners.add(onLesson);
      try {
        for (const id of waiting) if (!signal?.aborted) await jobs.runNow(id, signal);
        return undefined;
      } catch (error) {
        return getErrorMessage(error);
      } finally {
        listeners.delete(onLesson);
      }
    },

    async inspect() {
      const waiting = await jobs.unfinished(database, job.kind);
      return {
        waiting: waiting.length,
        stopped: waiting.find(({ error }) => error)?.error ?? undefined,
      };
    },
  };
}
