import type { Caller, Fault } from "@keelson/core-contracts";
import { defineOperation } from "@keelson/core-contracts/internal";
import type { Memory } from "../memory.js";
import { rejection } from "../model/receipt.js";
import type { Redacted, Redaction } from "../redacting/redact.js";

export interface MemoryServices {
  readonly memory: Memory;
  /** Redaction reaches every package's records, so whoever holds them all supplies it. */
  redact(caller: Caller, request: Redaction): Promise<Redacted>;
}

export const operation = defineOperation<MemoryServices>();

export const rejectedReceipt = (fault: Fault) => ({ id: null, ...rejection(fault) });
