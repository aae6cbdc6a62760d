import type { Caller, Fault } from "@keelson/core-contracts";
import { defineOperation } from "@keelson/core-contracts";
import type { Memory } from "../memory.js";
import { toRejection } from "../model/receipt.js";
import type { RedactionRequest } from "../redacting/redact.js";
import type { RedactionResult } from "../redacting/report.js";

/** What a host must supply to run `memoryOperations` and `reportOperations`. */
export interface MemoryServices {
  readonly memory: Memory;
  /** Learns from the messages that no background work has come to yet. */
  catchUp?(): Promise<void>;
  /** Redaction covers every package's records, so the host that holds them all supplies it. */
  redact(caller: Caller, request: RedactionRequest): Promise<RedactionResult>;
}

export const defineMemoryOperation = defineOperation<MemoryServices>();

export const toRejectedReceipt = (fault: Fault) => ({ id: null, ...toRejection(fault) });
