import { appOperations } from "./app-operations.js";
import { retentionOperations } from "./retention-operations.js";
import { searchOperations } from "./search-operations.js";

export const historyOperations = {
  ...searchOperations,
  ...appOperations,
  ...retentionOperations,
};
