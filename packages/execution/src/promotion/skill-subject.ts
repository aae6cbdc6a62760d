import { createInstalledStore } from "@keelson/artifact-store";
import { allowsTool, listToolPatterns, readSkills, type Skill } from "@keelson/capabilities";
import {
  coreFault,
  FULL_GRANT,
  isWithinCeiling,
  SYSTEM_PROJECT,
  toCanonicalJson,
} from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { type Item, loadMemories, type Memory, SYSTEM_CALLER } from "@keelson/memory";
import type { CandidateDraft, Subject } from "@keelson/promotion";
import { listToolUses, readRunSuccess, SkillLoaded } from "@keelson/runs";
import { requireNoCredential } from "@keelson/safety";
import { installSkill, type SkillDeps, SkillKind } from "../skills/skill-index.js";
import { SKILL_TOOL } from "../skills/skill-tool.js";
import { createRevisionParts, type Revision, toRevisionDraft } from "./revisions.js";

const HEADING = "## Learned from verified runs";
const MAX_RUNS = 100;

type Content = Revision<Skill>;

interface SkillSubjectDeps extends SkillDeps {
  readonly memory: Pick<Memory, "readAs">;
  /** Lists a project's lessons, each with the names of the skills whose runs taught it. */
  listLessons(project: string): Promise<readonly { skills: string[]; memory: Item }[]>;
}

/** Teaches promotion to revise a skill, from a folder or with the lessons of its runs. */
export function createSkillSubject(deps: SkillSubjectDeps): Subject<Content> {
  const { readRevised, common } = createRevisionParts<Skill>(deps, (tx, skill, project) =>
    installSkill(deps, tx, SYSTEM_CALLER, skill, project),
  );
  const buildSummary = ({ project, body }: { project: string; body: Skill }, how: string) =>
    `Revise the skill ${body.name}${project === SYSTEM_PROJECT ? ", for every project," : ""} ${how}.`;

  /** Appends lessons to the author's text. External, private and end users' lessons are left out. */
  async function draftWithLessons(name: string, project: string): Promise<CandidateDraft<Content>> {
    const installed = await createInstalledStore(deps, SkillKind).find(
      name.replace(/@.*/s, ""),
      project,
    );
    const { instructions } = installed.body;
    const lessons = (await deps.listLessons(project)).flatMap(({ skills, memory }) => {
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
      ...toRevisionDraft(installed, {
        ...installed.body,
        instructions: [instructions, ...lines].join("\n"),
      }),
      origin: "agent",
      sources: lessons.map(({ id }) => id),
      summary: buildSummary(installed, "with what its runs have taught"),
    };
  }

  async function draftFromFolder(path: string, project: string): Promise<CandidateDraft<Content>> {
    const [found, ...others] = await readSkills(path);
    if (!found || others.length > 0)
      throw coreFault("invalid_input", `${path} must hold one skill.`);
    await requireNoCredential(path, found.skill);
    const installed = await createInstalledStore(deps, SkillKind).find(found.skill.name, project);
    return {
      ...toRevisionDraft(installed, found.skill),
      origin: "external",
      sources: [],
      summary: buildSummary(installed, "from a folder"),
    };
  }

  return {
    ...common,
    draft: ({ name, project, from }) =>
      from === undefined ? draftWithLessons(name, project) : draftFromFolder(from, project),

    async findObsolescence(candidate) {
      const { sources } = candidate.body;
      const lessons = await loadMemories(deps.memory.readAs(SYSTEM_CALLER), sources);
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
        toCanonicalJson(body) !== toCanonicalJson(await readRevised(candidate));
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
        (await readRevised(candidate))?.allowedTools,
        candidate.body.content.body,
      ];
      const old = { allowedTools: was };
      const isWithinOld = (entry: string) => {
        const [, tool] = /^([\w-]+)(?:\(|$)/.exec(entry) ?? [];
        return (
          was?.includes(entry) || (tool && allowsTool(old, tool) && !listToolPatterns(old, tool))
        );
      };
      const added = was && allowedTools.find((entry) => !isWithinOld(entry));
      return added && `Its allowed-tools would gain ${added === "*" ? "every tool" : added}.`;
    },

    floor: 0.7,
    /** The revision works for a run if it allows every tool that the run used. */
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
          (await listToolUses(deps, { stream })).every(
            ({ name }) => name === SKILL_TOOL.name || allowsTool(content.body, name),
          ),
        );
      return results;
    },
    judge: (_, run) => readRunSuccess(deps, run),
  };
}
