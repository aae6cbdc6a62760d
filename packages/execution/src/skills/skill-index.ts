import {
  createInstalledStore,
  defineInstalledKind,
  type InstalledArtifact,
  type InstalledStoreDeps,
} from "@keelson/artifact-store";
import { Skill } from "@keelson/capabilities";
import { type Caller, type Clock, FULL_GRANT, SYSTEM_PROJECT } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import type { Entry, TextIndex } from "@keelson/retrieval";
import { RankingSignal } from "@keelson/retrieval";
import type { Run } from "@keelson/runs";

/** The artifact kind of an installed skill. */
export const SkillKind = defineInstalledKind("skill", Skill);

/** What installing and finding skills needs. */
export interface SkillDeps extends InstalledStoreDeps {
  readonly journal: Journal;
  readonly index: TextIndex;
  readonly now: Clock;
  /** Finds the revision of a skill that is on trial, if this run is to use it. */
  findTrialSkill?(
    run: Pick<Run, "id" | "project">,
    installed: InstalledArtifact<Skill>,
  ): Promise<InstalledArtifact<Skill> | undefined>;
}

const toProjectFacet = (project: string) => `skill in:${project}`;

/** Skills are indexed in the system project, so that recall never finds one and none affects how memories rank. */
const toIndexEntry = ({
  id,
  version,
  project,
  createdAt,
  body,
}: InstalledArtifact<Skill>): Entry => ({
  id,
  version,
  start: 0,
  end: body.description.length,
  time: createdAt,
  project: SYSTEM_PROJECT,
  origin: "external",
  sensitivity: "internal",
  text: body.description,
  context: body.name.replaceAll("-", " "),
  facets: [toProjectFacet(project)],
});

/** Installs a skill and indexes its description. With no project, every project can use it. */
export async function installSkill(
  deps: SkillDeps,
  tx: Transaction,
  caller: Caller,
  skill: Skill,
  project?: string,
) {
  const put = await createInstalledStore(deps, SkillKind).put(tx, caller, skill, project);
  await deps.index.replace(tx, [put.installed.id], [toIndexEntry(put.installed)]);
  return put;
}

/** Indexes every active skill again, after the index has been cleared. */
export async function reindexSkills(deps: SkillDeps, tx: Transaction): Promise<void> {
  await deps.index.add(
    tx,
    (await createInstalledStore(deps, SkillKind).listActive(undefined, tx)).map(toIndexEntry),
  );
}

/** Finds the skills whose names and descriptions best fit a query. Undefined if the project has no skills. */
export async function findSkills(deps: SkillDeps, project: string, query: string, limit: number) {
  const { index, database, artifacts, now } = deps;
  const filter = {
    project: SYSTEM_PROJECT,
    facets: [[toProjectFacet(project), toProjectFacet(SYSTEM_PROJECT)]],
  };
  if ((await index.browse(database, FULL_GRANT, { ...filter, limit: 1 })).items.length === 0)
    return undefined;

  const search = {
    ...filter,
    query: query.slice(0, 10_000),
    limit,
    now: now(),
    ignoring: RankingSignal.options,
  };
  const found = new Map<string, InstalledArtifact<Skill>>();
  for (const { id } of (await index.search(database, FULL_GRANT, search)).hits) {
    const { name } = ((await artifacts.get(database, FULL_GRANT, id))?.body ??
      {}) as Partial<Skill>;
    // Looked up by name, because a project's own skill overrides one that is installed for every project.
    if (name) found.set(name, await createInstalledStore(deps, SkillKind).find(name, project));
  }
  return [...found.values()];
}
