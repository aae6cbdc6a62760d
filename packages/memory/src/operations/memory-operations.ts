import { briefOperations } from "./brief-operations.js";
import { indexOperations } from "./index-operations.js";
import { readOperations } from "./read-operations.js";
import { reviewOperations } from "./review-operations.js";
import { writeOperations } from "./write-operations.js";

/** The operations for writing, recalling, briefing, reviewing and indexing, for a host to serve. */
export const memoryOperations = {
  ...writeOperations,
  ...readOperations,
  ...briefOperations,
  ...reviewOperations,
  ...indexOperations,
};
