import type { EventType, Origin } from "@keelson/core-contracts";
import {
  type Caller,
  deriveId,
  FULL_GRANT,
  type IdGenerator,
  SYSTEM_PROJECT,
  toIso,
} from "@keelson/core-contracts";
import type { Database, Reader, Transaction } from "@keelson/database";
import { z } from "zod";
import type { Artifact } from "../artifact.js";
import type { ArtifactStore } from "../artifact-store.js";
import { artifactFault } from "../faults.js";
import { type ArtifactKind, defineArtifactKind } from "../kind.js";
import { InstallationChanged } from "./events.js";

export interface ShelfDeps {
  readonly database: Database;
  /** The journal, which is told of each change as an `InstallationChanged` event. */
  readonly journal: {
    append(tx: Transaction, drafts: readonly InstallationDraft[]): Promise<unknown>;
  };
  readonly artifacts: ArtifactStore;
  readonly ids: IdGenerator;
}

interface InstallationDraft {
  readonly type: EventType;
  readonly payload: unknown;
  readonly project: string;
  readonly stream: string;
  readonly actor: string;
  readonly origin: Origin;
  readonly artifacts: readonly Artifact[];
}

interface Named {
  readonly name: string;
  readonly description?: string;
}
type Status = "active" | "superseded" | "removed";
export type Shelved<Body> = Artifact & { readonly body: Body };

/** Earlier versions stay, so that what was learnt or run under one can still be read. */
export const installedKind = <Body extends z.ZodType<Named>>(kind: string, body: Body) =>
  defineArtifactKind<Body, Status>({
    kind,
    body,
    collectable: [],
    lifecycle: {
      active: ["superseded", "removed"],
      removed: ["active", "superseded"],
      superseded: [],
    },
  });

export const Installed = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().optional(),
  version: z.string(),
  project: z.string().optional().describe("Without one, it is there in every project."),
  status: z.string(),
  time: z.iso.datetime(),
});

export const summaryOf = ({ id, body, version, project, status, createdAt }: Shelved<Named>) => ({
  id,
  name: body.name,
  description: body.description,
  version,
  status,
  time: toIso(createdAt),
  project: project === SYSTEM_PROJECT ? undefined : project,
});

/** Versions of named things, each in one project or, with none given, in all. A project's own comes first. */
export function shelfOf<Schema extends z.ZodType<Named>>(
  { artifacts, journal, database, ids }: ShelfDeps,
  kind: ArtifactKind<Schema, Status>,
) {
  type One = Shelved<z.output<Schema>>;
  const lock = (tx: Transaction) => tx.lock(`installed ${kind.kind}`);
  const tagOf = (name: string) => deriveId("name", kind.kind, name);

  async function all(reader: Reader, filter: Parameters<ArtifactStore["list"]>[2]) {
    const found: One[] = [];
    for await (const artifact of artifacts.list(reader, FULL_GRANT, { kind: kind.kind, ...filter }))
      if (artifact.body) found.push(artifact as One);
    return found;
  }
  const versions = (reader: Reader, name: string, project = SYSTEM_PROJECT) =>
    all(reader, { project, capability: tagOf(name) });

  function announce(
    tx: Transaction,
    caller: Caller,
    artifact: Artifact,
    status: "active" | "removed",
  ) {
    const { id: stream, project } = artifact;
    const envelope = {
      project,
      stream,
      actor: caller.entityId,
      origin: caller.speaksAs.user,
      artifacts: [artifact],
    };
    return journal.append(tx, [
      { type: InstallationChanged, payload: { kind: kind.kind, status }, ...envelope },
    ]);
  }
  const notFound = (name: string, place: string) =>
    artifactFault(
      "not_installed",
      `No ${kind.kind} called ${name} is installed ${place}. See: keelson ${kind.kind} list`,
    );

  return {
    lock,
    versions: (one: One) => all(database, { ids: [one.id] }),

    /** The active version of one that is there in every project. */
    current: async (name: string) =>
      (
        await all(database, {
          project: SYSTEM_PROJECT,
          capability: tagOf(name),
          statuses: ["active"],
        })
      ).at(-1),

    /** With no project, those of every project. */
    async active(project?: string, reader: Reader = database): Promise<One[]> {
      const found = await all(reader, { statuses: ["active"] });
      const own = new Set(found.flatMap((one) => (one.project === project ? one.body.name : [])));
      return found
        .filter(
          (one) =>
            project === undefined ||
            one.project === (own.has(one.body.name) ? project : SYSTEM_PROJECT),
        )
        .sort((a, b) => (a.body.name < b.body.name ? -1 : 1));
    },

    /** By `NAME`, or `NAME@VERSION`. No version of one that was removed is found. */
    async find(given: string, project?: string, reader: Reader = database): Promise<One> {
      const [name = "", version] = given.split("@");
      for (const place of new Set([project, undefined])) {
        const found = await versions(reader, name, place);
        if (found.at(-1)?.status !== "active") continue;
        const wanted = found.findLast((one) => one.version === (version ?? one.version));
        if (wanted) return wanted;
        const known = found.map((one) => one.version).join(", ");
        throw artifactFault("not_installed", `${name} has no version ${version}. It has ${known}.`);
      }
      throw notFound(name, project === undefined ? "for every project" : `for project ${project}`);
    },

    /** Installing what is there already changes nothing. */
    async put(tx: Transaction, caller: Caller, body: z.output<Schema>, project = SYSTEM_PROJECT) {
      await lock(tx);
      const latest = (await versions(tx, body.name, project)).at(-1);
      const { artifact, outcome } = await artifacts.put(tx, kind, {
        id: latest?.id ?? ids(kind.kind),
        project,
        body: body as z.input<Schema>,
        status: "active" as const,
        origin: caller.speaksAs.user,
        provenance: { actor: caller.entityId },
        capabilities: [tagOf(body.name)],
      });
      if (latest)
        await artifacts.setStatus(
          tx,
          kind,
          latest,
          outcome === "created" ? "superseded" : "active",
        );
      const changed = outcome === "created" || latest?.status !== "active";
      if (changed) await announce(tx, caller, artifact, "active");
      return { installed: { ...artifact, status: "active" } as One, changed };
    },

    async remove(tx: Transaction, caller: Caller, name: string, project?: string): Promise<One> {
      await lock(tx);
      const latest = (await versions(tx, name, project)).at(-1);
      if (latest?.status !== "active")
        throw notFound(
          name,
          project === undefined ? "for every project" : `for project ${project} alone`,
        );
      await artifacts.setStatus(tx, kind, latest, "removed");
      await announce(tx, caller, latest, "removed");
      return { ...latest, status: "removed" };
    },
  };
}
