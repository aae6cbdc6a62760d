import { appOperations } from "./app-operations.js";
import { retentionOperations } from "./retention-operations.js";
import { searchOperations } from "./search-operations.js";

/** The operations for events, apps, edge requests, retention and `ask`, for a host to serve. */
export const historyOperations = { ...searchOperations, ...appOperations, ...retentionOperations };
