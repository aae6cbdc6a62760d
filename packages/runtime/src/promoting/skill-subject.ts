import { shelfOf } from "@keelson/artifact-store";
import { allowsTool, readSkills, type Skill } from "@keelson/capabilities";
import {
  coreFault,
  FULL_GRANT,
  isWithinCeiling,
  LOCAL_AGENT,
  SYSTEM_PROJECT,
  toCanonicalJson,
} from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { installSkill, SKILL_TOOL, type SkillDeps, SkillKind } from "@keelson/execution";
import { type LearningDeps, listImprovements } from "@keelson/learning";
import { loadMemories, SYSTEM_CALLER } from "@keelson/memory";
import type { CandidateDraft, Subject } from "@keelson/promotion";
import { SkillLoaded, toolUses, wentWell } from "@keelson/runs";
import { requireNoCredential } from "@keelson/safety";
import { type Revision, revising, revisionOf } from "./revisions.js";

const HEADING = "## Learned from verified runs";
const MAX_RUNS = 100;

type Content = Revision<Skill>;

export function skillSubject(deps: SkillDeps, learning: LearningDeps): Subject<Content> {
  const { revised, common } = revising<Skill>(deps, (tx, skill, project) =>
    installSkill(deps, tx, SYSTEM_CALLER, skill, project),
  );
  const summaryOf = ({ project, body }: { project: string; body: Skill }, how: string) =>
    `Revise the skill ${body.name}${project === SYSTEM_PROJECT ? ", for every project," : ""} ${how}.`;

  /** The author's words stay as they are. No outsider's words go in, nor anything private or an end user's. */
  async function withLessons(name: string, project: string): Promise<CandidateDraft<Content>> {
    const installed = await shelfOf(deps, SkillKind).find(name.replace(/@.*/s, ""), project);
    const { instructions } = installed.body;
    const { improvements } = await listImprovements(learning, LOCAL_AGENT, { project, limit: 200 });
    const lessons = improvements.flatMap(({ skills, memory }) => {
      const isFit = memory.origin !== "external" && isWithinCeiling("internal", memory.sensitivity);
      return isFit && skills.includes(installed.body.name) && !instructions.includes(memory.text)
        ? memory
        : [];
    });
    if (lessons.length === 0)
      throw coreFault(
        "invalid_input",
        `Project ${project} has no lesson to write into ${name}. See: keelson improvements`,
      );

    const lines = [
      ...(instructions.includes(HEADING) ? [] : ["", HEADING, ""]),
      ...lessons.map(({ text }) => `- ${text}`),
    ];
    return {
      ...revisionOf(installed, {
        ...installed.body,
        instructions: [instructions, ...lines].join("\n"),
      }),
      origin: "agent",
      sources: lessons.map(({ id }) => id),
      summary: summaryOf(installed, "with what its runs have taught"),
    };
  }

  async function fromFolder(path: string, project: string): Promise<CandidateDraft<Content>> {
    const [found, ...others] = await readSkills(path);
    if (!found || others.length > 0)
      throw coreFault("invalid_input", `${path} must hold one skill.`);
    await requireNoCredential(path, found.skill);
    const installed = await shelfOf(deps, SkillKind).find(found.skill.name, project);
    return {
      ...revisionOf(installed, found.skill),
      origin: "external",
      sources: [],
      summary: summaryOf(installed, "from a folder"),
    };
  }

  return {
    ...common,
    draft: ({ name, project, from }) =>
      from === undefined ? withLessons(name, project) : fromFolder(from, project),

    async findObsolescence(candidate) {
      const { sources } = candidate.body;
      const lessons = await loadMemories(learning.memory.readAs(SYSTEM_CALLER), sources);
      const isGone =
        lessons.filter(({ status }) => ["active", "stale"].includes(status)).length <
        sources.length;
      return isGone
        ? "A lesson in it has been forgotten or replaced."
        : common.findObsolescence(candidate);
    },

    async verify(candidate) {
      const { body } = candidate.body.content;
      const passed =
        body.instructions.trim() !== "" &&
        toCanonicalJson(body) !== toCanonicalJson(await revised(candidate));
      return {
        basis: "observed",
        passed,
        detail: passed ? "It is a valid skill." : "It changes nothing, or has no instructions.",
      };
    },
    // Only running a model on tasks can show what instructions are worth.
    measure: async () => undefined,

    async findWidening(candidate) {
      const [was, { allowedTools = ["*"] }] = [
        (await revised(candidate))?.allowedTools,
        candidate.body.content.body,
      ];
      const isWithinOld = (entry: string) =>
        was?.includes(entry) ||
        (/^[\w-]+$/.test(entry) && allowsTool({ allowedTools: was }, entry));
      const added = was && allowedTools.find((entry) => !isWithinOld(entry));
      return added && `Its allowed-tools would gain ${added === "*" ? "every tool" : added}.`;
    },

    /** It does if it would have left a run every tool that the run used. */
    floor: 0.7,
    async replayRuns({ body: { target, content } }, since) {
      const query = { types: [SkillLoaded.type], since, order: "newest", limit: 1000 } as const;
      const { items } = await deps.journal.query(deps.database, FULL_GRANT, query);
      const runs = new Set(
        items.flatMap((event) =>
          payloadOf(SkillLoaded, event)?.skill.id === target ? event.stream : [],
        ),
      );
      const results: boolean[] = [];
      for (const stream of [...runs].slice(0, MAX_RUNS))
        results.push(
          (await toolUses(deps, { stream })).every(
            ({ name }) => name === SKILL_TOOL.name || allowsTool(content.body, name),
          ),
        );
      return results;
    },
    judge: (_, run) => wentWell(deps, run),
  };
}
