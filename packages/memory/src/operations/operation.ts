import { type Caller, defineOperation, type Fault } from "@keelson/core-contracts/internal";
import type { Memory } from "../memory.js";
import { toRejection } from "../model/receipt.js";
import type { RedactionRequest, RedactionResult } from "../redacting/redact.js";

export interface MemoryServices {
  readonly memory: Memory;
  /** Redaction reaches every package's records, so whoever holds them all supplies it. */
  redact(caller: Caller, request: RedactionRequest): Promise<RedactionResult>;
}

export const defineMemoryOperation = defineOperation<MemoryServices>();

export const toRejectedReceipt = (fault: Fault) => ({ id: null, ...toRejection(fault) });
