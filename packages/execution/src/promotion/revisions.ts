import type { ArtifactStore, InstalledArtifact } from "@keelson/artifact-store";
import { FULL_GRANT, toCanonicalJson } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import type { Candidate, Subject } from "@keelson/promotion";

/** A new body for a skill or a component. `of` is the installed version that it revises. */
export interface Revision<Body> {
  readonly of: string;
  readonly body: Body;
}

type WithFiles = { readonly files: readonly { path: string; text: string }[] };

export const toRevisionDraft = <Body>(
  { id, version, project }: InstalledArtifact<Body>,
  body: Body,
) => ({
  project,
  target: id,
  sensitivity: "internal" as const,
  content: JSON.parse(JSON.stringify({ of: version, body })) as Revision<Body>,
});

/** Builds what the subjects for skills and for components have in common. */
export function createRevisionParts<Body extends WithFiles>(
  { artifacts, database }: { artifacts: ArtifactStore; database: Reader },
  install: (tx: Transaction, body: Body, project: string) => Promise<unknown>,
) {
  type RevisionCandidate = Candidate<Revision<Body>>;
  const readBody = async (reader: Reader, { body }: RevisionCandidate, version: string) =>
    (await artifacts.get(reader, FULL_GRANT, body.target, version))?.body as Body | undefined;
  const readRevised = (candidate: RevisionCandidate) =>
    readBody(database, candidate, candidate.body.content.of);

  const installer: NonNullable<Subject<Revision<Body>>["installer"]> = {
    async current(reader, { body }) {
      const latest = await artifacts.get(reader, FULL_GRANT, body.target);
      return latest?.status === "active" ? latest.version : "none";
    },
    install: async (tx, { body, project }) => void (await install(tx, body.content.body, project)),
    async restore(tx, candidate, earlier) {
      const body = await readBody(tx, candidate, earlier);
      if (body) await install(tx, body, candidate.project);
    },
  };

  async function findObsolescence(candidate: RevisionCandidate) {
    const isLive = (await installer.current(database, candidate)) === candidate.body.content.of;
    return isLive ? undefined : "The version that it revises is no longer installed.";
  }

  async function describe(candidate: RevisionCandidate) {
    const { createTwoFilesPatch } = await import("diff");
    const [before, after] = [
      toNamedTexts(await readRevised(candidate)),
      toNamedTexts(candidate.body.content.body),
    ];
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (name) => before.get(name) !== after.get(name),
    );
    const patches = changed.map(
      (name) =>
        createTwoFilesPatch(
          name,
          name,
          before.get(name) ?? "",
          after.get(name) ?? "",
          undefined,
          undefined,
          { context: 2, maxEditLength: 4000 },
        ) ?? `${name} has changed too much to compare.\n`,
    );
    return patches.join("").replace(/^=+\n/gm, "").trimEnd();
  }
  return { readRevised, common: { installer, findObsolescence, describe } };
}

/** Lists each field and each file as text, by name, so that two bodies can be compared. */
function toNamedTexts(body: WithFiles | undefined): Map<string, string> {
  const { files = [], ...fields } = body ?? {};
  return new Map([
    ...Object.entries(fields).map(
      ([name, value]) =>
        [name, `${typeof value === "string" ? value : toCanonicalJson(value)}\n`] as const,
    ),
    ...files.map(({ path, text }) => [`./${path}`, text] as const),
  ]);
}
