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

/** What `createInstalledStore` takes. */
export interface InstalledStoreDeps {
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
/** One installed version, with its body. */
export type InstalledArtifact<Body> = Artifact & { readonly body: Body };

/**
 * Defines a kind that is installed by name. Earlier versions are kept, so that runs which used one can still
 * be read.
 */
export const defineInstalledKind = <Body extends z.ZodType<Named>>(kind: string, body: Body) =>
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

/** How operations list an installed version. */
export const InstalledSummary = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().optional(),
  version: z.string(),
  project: z.string().optional().describe("Without one, it is there in every project."),
  status: z.string(),
  time: z.iso.datetime(),
});

/** Turns an installed version into an `InstalledSummary`. */
export const summariseInstalled = ({
  id,
  body,
  version,
  project,
  status,
  createdAt,
}: InstalledArtifact<Named>) => ({
  id,
  name: body.name,
  description: body.description,
  version,
  status,
  time: toIso(createdAt),
  project: project === SYSTEM_PROJECT ? undefined : project,
});

/** Named, versioned artifacts of one kind. Each is installed in one project or, with none given, in all. */
export interface InstalledStore<Body> {
  /** Keeps other transactions from changing this kind until `tx` ends. */
  lock(tx: Transaction): Promise<void>;
  /** Installs a new version. Installing what is already there changes nothing. */
  put(
    tx: Transaction,
    caller: Caller,
    body: Body,
    project?: string,
  ): Promise<{ installed: InstalledArtifact<Body>; changed: boolean }>;
  remove(
    tx: Transaction,
    caller: Caller,
    name: string,
    project?: string,
  ): Promise<InstalledArtifact<Body>>;
  /** Finds `NAME` or `NAME@VERSION`, a project's own first. Throws `not_installed` if it is missing or removed. */
  find(name: string, project?: string, reader?: Reader): Promise<InstalledArtifact<Body>>;
  /** Finds the active version that is installed for every project, if there is one. */
  findGlobal(name: string): Promise<InstalledArtifact<Body> | undefined>;
  /** Lists the active versions that a project can use, by name. With no project, it lists every project's. */
  listActive(project?: string, reader?: Reader): Promise<InstalledArtifact<Body>[]>;
  listVersions(installed: InstalledArtifact<Body>): Promise<InstalledArtifact<Body>[]>;
}

/** Creates the store for a kind from `defineInstalledKind`. It holds no state, so it can be created for each use. */
export function createInstalledStore<Schema extends z.ZodType<Named>>(
  { artifacts, journal, database, ids }: InstalledStoreDeps,
  kind: ArtifactKind<Schema, Status>,
): InstalledStore<z.output<Schema>> {
  type Version = InstalledArtifact<z.output<Schema>>;
  const lock = (tx: Transaction) => tx.lock(`installed ${kind.kind}`);
  const toNameTag = (name: string) => deriveId("name", kind.kind, name);

  async function list(reader: Reader, filter: Parameters<ArtifactStore["list"]>[2]) {
    const found: Version[] = [];
    for await (const artifact of artifacts.list(reader, FULL_GRANT, { kind: kind.kind, ...filter }))
      if (artifact.body) found.push(artifact as Version);
    return found;
  }
  const listByName = (reader: Reader, name: string, project = SYSTEM_PROJECT) =>
    list(reader, { project, capability: toNameTag(name) });

  function recordChange(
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
  const createNotInstalledFault = (name: string, place: string) =>
    artifactFault(
      "not_installed",
      `No ${kind.kind} called ${name} is installed ${place}. See: keelson ${kind.kind} list`,
    );

  return {
    lock,
    listVersions: ({ id }) => list(database, { ids: [id] }),

    async findGlobal(name) {
      const filter = { project: SYSTEM_PROJECT, capability: toNameTag(name) };
      return (await list(database, { ...filter, statuses: ["active"] })).at(-1);
    },

    async listActive(project, reader = database) {
      const found = await list(reader, { statuses: ["active"] });
      const own = new Set(found.flatMap((one) => (one.project === project ? one.body.name : [])));
      return found
        .filter(
          (one) =>
            project === undefined ||
            one.project === (own.has(one.body.name) ? project : SYSTEM_PROJECT),
        )
        .sort((a, b) => (a.body.name < b.body.name ? -1 : 1));
    },

    async find(given, project, reader = database) {
      const [name = "", version] = given.split("@");
      for (const place of new Set([project, undefined])) {
        const found = await listByName(reader, name, place);
        if (found.at(-1)?.status !== "active") continue;
        const wanted = found.findLast((one) => one.version === (version ?? one.version));
        if (wanted) return wanted;
        const known = found.map((one) => one.version).join(", ");
        throw artifactFault("not_installed", `${name} has no version ${version}. It has ${known}.`);
      }
      throw createNotInstalledFault(
        name,
        project === undefined ? "for every project" : `for project ${project}`,
      );
    },

    async put(tx, caller, body, project = SYSTEM_PROJECT) {
      await lock(tx);
      const latest = (await listByName(tx, body.name, project)).at(-1);
      const { artifact, outcome } = await artifacts.put(tx, kind, {
        id: latest?.id ?? ids(kind.kind),
        project,
        body: body as z.input<Schema>,
        status: "active" as const,
        origin: caller.speaksAs.user,
        provenance: { actor: caller.entityId },
        capabilities: [toNameTag(body.name)],
      });
      if (latest)
        await artifacts.setStatus(
          tx,
          kind,
          latest,
          outcome === "created" ? "superseded" : "active",
        );
      const changed = outcome === "created" || latest?.status !== "active";
      if (changed) await recordChange(tx, caller, artifact, "active");
      return { installed: { ...artifact, status: "active" } as Version, changed };
    },

    async remove(tx, caller, name, project) {
      await lock(tx);
      const latest = (await listByName(tx, name, project)).at(-1);
      if (latest?.status !== "active")
        throw createNotInstalledFault(
          name,
          project === undefined ? "for every project" : `for project ${project} alone`,
        );
      await artifacts.setStatus(tx, kind, latest, "removed");
      await recordChange(tx, caller, latest, "removed");
      return { ...latest, status: "removed" };
    },
  };
}
