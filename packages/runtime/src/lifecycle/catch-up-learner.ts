import { getErrorCode, warn } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { createLearner, type LearningDeps } from "@keelson/learning";

const LIMIT_MS = 3000;
const WRITER_WAIT_MS = 100;

/**
 * Learns from what is new, for a hook or a brief that may have no server behind it. A backlog, or a
 * store that another writer has, is left for the next time.
 */
export async function catchUpLearner(
  learning: LearningDeps,
  onError: (error: unknown) => void = warn,
) {
  if (!learning.learns) return;
  const { journal, database } = learning;
  const impatient: Database = {
    ...database,
    transaction: (work, options) =>
      database.transaction(work, { ...options, waitMs: WRITER_WAIT_MS }),
  };
  await journal
    .catchUp(impatient, createLearner(learning), AbortSignal.timeout(LIMIT_MS))
    .catch((error) => getErrorCode(error) === "database_busy" || onError(error));
}
