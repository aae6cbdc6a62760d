import type { Page, Scope } from "@keelson/core-contracts";
import { collectDeclarations } from "@keelson/core-contracts";
import type { Reader, StorePart, Transaction } from "@keelson/database";
import type { z } from "zod";
import type { Artifact, ArtifactDraft } from "./artifact.js";
import { artifactFault } from "./faults.js";
import type { ArtifactKind } from "./kind.js";
import {
  type ArtifactFilter,
  type ArtifactQuery,
  getArtifact,
  listArtifacts,
  queryArtifacts,
} from "./reading/query.js";
import { verify } from "./reading/verify.js";
import { findCitedEvents } from "./references/cited-events.js";
import { type CollectOptions, collect } from "./references/collect.js";
import { type ArtifactHold, hold, listHolders, release } from "./references/holds.js";
import { dump, load, migrations } from "./storage/tables.js";
import type { VersionKey } from "./storage/versions.js";
import { eraseArtifacts, eraseVersions } from "./writing/erase.js";
import { createArtifacts, type PutDeps, type PutResult, putArtifact } from "./writing/put.js";
import { redactText } from "./writing/redact-text.js";
import { setStatus } from "./writing/set-status.js";

/** What `createArtifactStore` takes. */
export interface ArtifactStoreDeps extends Partial<PutDeps> {
  /** The kinds that may be written, and collected. */
  readonly kinds: readonly ArtifactKind[];
}

/** Versioned records. Writes take a transaction, and most reads take a scope. */
export interface ArtifactStore {
  /** Pass this to `migrate`. It also erases, exports and verifies the store. */
  readonly part: Required<Pick<StorePart, "verify">> & StorePart;
  /** Every declared kind. */
  readonly kinds: readonly ArtifactKind[];
  /** Writes a new version, unless the stored one already has the same body and labels. */
  put<Body extends z.ZodType, Status extends string>(
    tx: Transaction,
    kind: ArtifactKind<Body, Status>,
    draft: ArtifactDraft<z.input<Body>, NoInfer<Status>>,
  ): Promise<PutResult>;
  /** Writes the first versions of new artifacts, with a few statements for all of them. */
  create<Body extends z.ZodType, Status extends string>(
    tx: Transaction,
    kind: ArtifactKind<Body, Status>,
    drafts: readonly ArtifactDraft<z.input<Body>, NoInfer<Status>>[],
  ): Promise<Artifact[]>;
  /** Moves a version to another status, if its kind's lifecycle allows that. */
  setStatus<Status extends string>(
    tx: Transaction,
    kind: ArtifactKind<z.ZodType, Status>,
    version: VersionKey,
    status: NoInfer<Status>,
  ): Promise<void>;
  /** Erases the bodies of these versions, and leaves the artifacts' others. */
  eraseVersions(tx: Transaction, versions: readonly VersionKey[]): Promise<void>;
  /** Reads the highest version within a range such as `^1.2.0`, or the newest if no range is given. */
  get(reader: Reader, scope: Scope, id: string, range?: string): Promise<Artifact | undefined>;
  /** Reads a page of matching versions, in the order of writing. */
  query(reader: Reader, scope: Scope, query: ArtifactQuery): Promise<Page<Artifact>>;
  /** Reads every matching version, in the order of writing. */
  list(reader: Reader, scope: Scope, filter: ArtifactFilter): AsyncIterable<Artifact>;
  /** Records references to versions, which keeps those versions from being collected. */
  hold(tx: Transaction, holds: readonly ArtifactHold[]): Promise<void>;
  /** Removes every reference that these holders have. */
  release(tx: Transaction, holders: readonly string[]): Promise<void>;
  /** Lists the events and artifacts that refer to a version. */
  holdersOf(reader: Reader, version: VersionKey): Promise<string[]>;
  /** Returns the ids of all events that the provenance of an unerased version names. */
  readonly citedEvents: typeof findCitedEvents;
  /** Deletes the collectable versions that nothing refers to, and returns them. */
  collect(tx: Transaction, options?: CollectOptions): Promise<VersionKey[]>;
}

/** Creates a store that accepts the given kinds. Migrate its `part` before using it. */
export function createArtifactStore(deps: ArtifactStoreDeps): ArtifactStore {
  const { now = Date.now, missingEvents } = deps;
  const { all: kinds, has: isDeclared } = collectDeclarations(
    deps.kinds,
    ({ kind }) => `The kind ${kind}`,
    ({ body, lifecycle, collectable }) => [body, lifecycle, collectable],
    (message) => artifactFault("artifact_kind_repeated", message),
  );
  const requireDeclared = (kind: ArtifactKind) => {
    if (isDeclared(kind)) return kind;
    const message = `The kind ${kind.kind} is not declared. Add it to the store's kinds.`;
    throw artifactFault("artifact_kind_undeclared", message);
  };

  return {
    kinds,
    part: {
      name: "artifacts",
      migrations,
      erase: eraseArtifacts,
      dump,
      load,
      verify,
      redactText: (tx, request) => redactText({ now }, kinds, tx, request),
    },
    put: async (tx, kind, draft) =>
      putArtifact({ now, missingEvents }, tx, requireDeclared(kind), draft),
    create: async (tx, kind, drafts) =>
      createArtifacts({ now, missingEvents }, tx, requireDeclared(kind), drafts),
    setStatus: async (tx, kind, version, status) =>
      setStatus(tx, requireDeclared(kind), version, status),
    eraseVersions,
    get: getArtifact,
    query: queryArtifacts,
    list: listArtifacts,
    hold,
    release,
    holdersOf: listHolders,
    citedEvents: findCitedEvents,
    collect: (tx, options) => collect(kinds, tx, options),
  };
}
