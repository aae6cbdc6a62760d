import type { Page, Scope } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import type { StorePart } from "@keelson/database/internal";
import type { z } from "zod";
import type { Artifact, ArtifactDraft } from "./artifact.js";
import { artifactFault } from "./faults.js";
import type { ArtifactKind } from "./kind.js";
import { type ArtifactFilter, type ArtifactQuery, get, list, query } from "./reading/query.js";
import { verify } from "./reading/verify.js";
import { citedEvents } from "./references/cited-events.js";
import { type CollectOptions, collect } from "./references/collect.js";
import { type Hold, hold, holdersOf, release } from "./references/holds.js";
import { dump, load, migrations } from "./storage/tables.js";
import type { VersionKey } from "./storage/versions.js";
import { erase } from "./writing/erase.js";
import { type Put, type PutDeps, put } from "./writing/put.js";
import { setStatus } from "./writing/set-status.js";
import { strike } from "./writing/strike.js";

export interface ArtifactStoreDeps extends Partial<PutDeps> {
  /** The kinds that may be written, and collected. */
  readonly kinds: readonly ArtifactKind[];
}

export interface ArtifactStore {
  readonly part: Required<Pick<StorePart, "verify">> & StorePart;
  put<Body extends z.ZodType, Status extends string>(
    tx: Transaction,
    kind: ArtifactKind<Body, Status>,
    draft: ArtifactDraft<z.input<Body>, NoInfer<Status>>,
  ): Promise<Put>;
  setStatus<Status extends string>(
    tx: Transaction,
    kind: ArtifactKind<z.ZodType, Status>,
    version: VersionKey,
    status: NoInfer<Status>,
  ): Promise<void>;
  get(reader: Reader, scope: Scope, id: string, range?: string): Promise<Artifact | undefined>;
  query(reader: Reader, scope: Scope, query: ArtifactQuery): Promise<Page<Artifact>>;
  list(reader: Reader, scope: Scope, filter: ArtifactFilter): AsyncIterable<Artifact>;
  hold(tx: Transaction, holds: readonly Hold[]): Promise<void>;
  release(tx: Transaction, holders: readonly string[]): Promise<void>;
  holdersOf(reader: Reader, version: VersionKey): Promise<string[]>;
  readonly citedEvents: typeof citedEvents;
  collect(tx: Transaction, options?: CollectOptions): Promise<VersionKey[]>;
}

export function createArtifactStore(deps: ArtifactStoreDeps): ArtifactStore {
  const { kinds, now = Date.now, missingEvents } = deps;
  const declared = (kind: ArtifactKind) => {
    if (kinds.includes(kind)) return kind;
    const message = `The kind ${kind.kind} is not declared. Add it to the store's kinds.`;
    throw artifactFault("artifact_kind_undeclared", message);
  };

  return {
    part: {
      name: "artifacts",
      migrations,
      erase,
      dump,
      load,
      verify,
      strike: (tx, request) => strike({ now }, kinds, tx, request),
    },
    put: async (tx, kind, draft) => put({ now, missingEvents }, tx, declared(kind), draft),
    setStatus: async (tx, kind, version, status) => setStatus(tx, declared(kind), version, status),
    get,
    query,
    list,
    hold,
    release,
    holdersOf,
    citedEvents,
    collect: (tx, options) => collect(kinds, tx, options),
  };
}
