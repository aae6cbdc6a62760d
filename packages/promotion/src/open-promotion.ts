import { createArtifactStore } from "@keelson/artifact-store";
import {
  buildTextSchema,
  createIds,
  createOwnerMethods,
  Id,
  Origin,
  OWNER,
  ProjectField,
  parse,
  Sensitivity,
} from "@keelson/core-contracts";
import { type Database, migrateOrClose, openDatabase } from "@keelson/database";
import { createJournal } from "@keelson/event-store";
import { z } from "zod";
import { CanarySettings } from "./canary/bounds.js";
import { CandidateKind, type CandidateStage } from "./candidate.js";
import { createPromotion, type PromotionOptions } from "./create-promotion.js";
import { type CandidateDraft, getSubject } from "./deps.js";
import { promotionEvents } from "./events.js";
import { promotionOperations, proposeAndShow } from "./operations.js";
import type { CandidateSummary, CandidateView } from "./view.js";

const ProposedChange = z.strictObject({
  target: Id,
  summary: buildTextSchema(1000),
  content: z.json(),
  sources: z.array(Id).default([]),
  project: ProjectField,
  origin: Origin.default("agent"),
  sensitivity: Sensitivity.default("internal"),
});

const Assignment = z.strictObject({ target: Id, run: Id, project: ProjectField });

/** A candidate's id, kind, target, summary, stage and hash. */
export type CandidateListing = Omit<z.infer<typeof CandidateSummary>, "kind"> & { kind: string };

/** A candidate with its evidence, the gate's refusals, its history and its canary. */
export type CandidateDetails = Omit<z.infer<typeof CandidateView>, "kind"> & { kind: string };

/** Promotion alone, for a program that embeds it. Every method acts as the owner. */
export interface EmbeddedPromotion {
  /**
   * Stores a change, collects its evidence, and advances it as far as that allows. `content` is any
   * JSON value. Proposing the same content again returns the open candidate, and collects fresh
   * evidence if the gate had refused it.
   */
  propose(
    kind: string,
    change: Pick<CandidateDraft, "target" | "summary" | "content"> & Partial<CandidateDraft>,
  ): Promise<CandidateDetails>;
  /** Files a measurement that was made elsewhere, and puts the candidate to the gate again. */
  measure(
    measurement: z.input<typeof promotionOperations.promotionMeasure.input>,
  ): Promise<CandidateDetails>;
  /** Moves one candidate, or all of them, forward or back on the evidence. Call it regularly. */
  advance(id?: string): Promise<{ id: string; stage: CandidateStage; reason: string }[]>;
  /** Gives a share of real runs to a candidate that has passed in shadow. */
  approve(id: string, reason?: string): Promise<CandidateListing>;
  /** Turns down a candidate that no run has had yet. */
  decline(id: string, reason?: string): Promise<CandidateListing>;
  /** Takes a candidate out of real runs, and restores what was live before it. */
  rollBack(id: string, reason?: string): Promise<CandidateListing>;
  /**
   * Returns the content that a run should use for a target, or undefined if it should use your own
   * default. It enrols the run in the canary, so the subject's `judge` will be asked about it.
   */
  assign<Content = unknown>(
    kind: string,
    run: z.input<typeof Assignment>,
  ): Promise<Content | undefined>;
  show(id: string): Promise<CandidateDetails>;
  /** Lists the open candidates, newest first. With `all`, it includes those that have ended. */
  list(filter?: { project?: string; all?: boolean }): Promise<CandidateListing[]>;
  close(): Promise<void>;
}

/** Opens a SQLite file, which is made if it is missing, or a `postgres://` URL. */
export async function openPromotion(
  place: string | Database,
  { subjects, canary = {} }: Pick<PromotionOptions, "subjects" | "canary">,
): Promise<EmbeddedPromotion> {
  // Check the settings first, so that a mistake in them leaves no database open.
  parse(CanarySettings, canary, "canary");
  const database = await openDatabase(place);
  const artifacts = createArtifactStore({ kinds: [CandidateKind] });
  const journal = createJournal({ events: promotionEvents, holds: artifacts });
  await migrateOrClose(database, [journal.part, artifacts.part]);

  const stores = { database, journal, artifacts, now: Date.now, ids: createIds(Date.now) };
  const promotion = createPromotion({ ...stores, subjects, canary });
  const methods = createOwnerMethods(promotionOperations, { promotion });

  return {
    async propose(kind, change) {
      getSubject(promotion, kind);
      return proposeAndShow(promotion, OWNER, kind, parse(ProposedChange, change));
    },
    async assign<Content>(kind: string, given: z.input<typeof Assignment>) {
      getSubject(promotion, kind);
      const { target, run: id, project } = parse(Assignment, given);
      const run = { id, project };
      // A run in the control arm of a trial falls through to the candidate in production.
      for (const candidate of await promotion.traffic.listLive<Content>(kind, run))
        if (candidate.body.target === target && (await promotion.traffic.enrol(candidate, run)))
          return candidate.body.content;
      return undefined;
    },
    measure: methods.promotionMeasure,
    advance: async (id) => (await methods.promotionAdvance({ id })).moves,
    approve: (id, reason) => methods.promotionApprove({ id, reason }),
    decline: (id, reason) => methods.promotionDecline({ id, reason }),
    rollBack: (id, reason) => methods.promotionRollback({ id, reason }),
    show: (id) => methods.promotionShow({ id }),
    list: async (filter) => (await methods.promotionList(filter)).candidates,
    close: () => database.close(),
  };
}
