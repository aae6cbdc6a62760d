import type { StorePart } from "@keelson/database";
import { createHistoryTable, erasePoints } from "./identity/history-table.js";
import { createReceiptTable, eraseReceipts } from "./receipts/receipt-table.js";
import { createReferenceTable, portableReferences } from "./references/reference-table.js";

/** The model proxy's tables. Histories and receipts are not exported with the store, since their digests hold only for one key. */
export const modelProxyPart: StorePart = {
  name: "model-proxy",
  migrations: [createHistoryTable, createReferenceTable, createReceiptTable],
  erase: async (tx, erasure) => [
    ...(await erasePoints(tx, erasure)),
    ...(await eraseReceipts(tx, erasure)),
  ],
  ...portableReferences,
};
