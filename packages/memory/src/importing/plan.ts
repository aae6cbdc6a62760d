import type { EventType, SealedContent, Sensitivity } from "@keelson/core-contracts";
import { createPacer } from "@keelson/database";
import type { Envelope } from "@keelson/event-store";
import type { Cleaned } from "@keelson/safety";
import type { MemoryBody, SourceBody } from "../model/kinds.js";
import type { Statement } from "../writing/statement.js";
import type { RecordDraft } from "../writing/write.js";
import { createSpool, type Spool } from "./spool.js";

/*
 * An import reads, checks and cleans all of its input into a plan, and only then stores that plan.
 * So a mistake stores nothing, and it makes no difference if a file changes once it has been read.
 */

export interface PlannedEvent {
  /** A position in the plan's `eventTypes`. */
  readonly type: number;
  readonly envelope: Envelope;
  readonly content: SealedContent;
  /** What its record is called when it is counted. A record may have many events. */
  readonly counted: string;
  readonly endsRecord: boolean;
  /** Another version of it may be stored, which then stays. */
  readonly firstStands?: boolean;
  /** It is left out, with the rest of its record, if one of these events has been erased. */
  readonly follows?: readonly string[];
}

export interface PlannedMemory {
  readonly cleaned: Cleaned<Statement>;
  /** What it becomes if it is new. */
  readonly fresh: RecordDraft<MemoryBody>;
  readonly endUser?: string;
  /** Its key is its id in the store that it comes from, so another text under that key is an update. */
  readonly isId?: true;
}

export interface PlannedDocument {
  /** What it is known by from one import to the next. */
  readonly name: string;
  readonly project: string;
  readonly sensitivity: Sensitivity;
  readonly endUser?: string;
  readonly body: SourceBody;
  readonly passages: number;
}

export interface ImportPlan {
  readonly events: Spool<PlannedEvent>;
  readonly eventTypes: EventType[];
  readonly memories: Spool<PlannedMemory>;
  memoryCount: number;
  readonly documents: Spool<PlannedDocument>;
  /** Gives the event loop a turn if one is due, and throws if the import has been cancelled. */
  yieldTurn(): Promise<void>;
  close(): void;
}

export function createPlan(signal?: AbortSignal): ImportPlan {
  const spools = {
    events: createSpool<PlannedEvent>(),
    memories: createSpool<PlannedMemory>(),
    documents: createSpool<PlannedDocument>(),
  };
  const pace = createPacer();
  return {
    ...spools,
    eventTypes: [],
    memoryCount: 0,
    async yieldTurn() {
      signal?.throwIfAborted();
      await pace();
    },
    close() {
      for (const spool of Object.values(spools)) spool.close();
    },
  };
}
