import { isTrustedOrigin } from "@keelson/core-contracts";
import { listCurrentMemories } from "../briefing/current-memories.js";
import { listStandingRules } from "../briefing/standing-rules.js";
import type { ReadContext } from "../deps.js";
import { MemoryType } from "../model/labels.js";
import type { Item } from "../reading/item.js";
import { locateWaiting } from "../reviewing/waiting.js";
import { markScopes } from "./mark-scopes.js";
import { dropRepeats, listFilledPersonalProjects } from "./merge-scopes.js";
import { TEAM_FILE } from "./scope.js";
import { maskItems, readTeamMemories } from "./team-memories.js";

const MAX_PERSONAL = 20;
const MAX_TEAM = 30;

/**
 * Gathers the personal and the team's memories for a brief, less those that `known` has. `stated` also has those that
 * are left out on purpose, so that the brief does not quote them from a message instead.
 */
export async function gatherOtherScopes(
  from: ReadContext,
  project: string,
  known: readonly Item[],
  types: MemoryType[] = MemoryType.options,
) {
  const personalProjects = await listFilledPersonalProjects(from);
  const [first, ...merged] = personalProjects;
  const rules = first ? await listStandingRules(from, first, merged) : { items: [], ids: [] };
  const personal = first
    ? await listCurrentMemories(from, first, types, MAX_PERSONAL, merged, rules.ids)
    : { items: [], more: 0 };
  const { items, warning } = await readTeamMemories(from, project);
  const lines = items.filter(({ type = "fact" }) => types.includes(type));
  const untrusted = lines.filter(({ origin }) => !isTrustedOrigin(origin));
  const trustedFirst = [...lines.filter(({ origin }) => isTrustedOrigin(origin)), ...untrusted];
  const team = await maskItems(trustedFirst.slice(0, MAX_TEAM));

  const stated = [...rules.items, ...personal.items, ...team];
  const shown = await markScopes(from, project, dropRepeats(stated, known), { isBriefing: true });
  const ruleIds = new Set<string>(rules.ids);
  let waiting = 0;
  for (const one of personalProjects) waiting += (await locateWaiting(from, one)).length;
  return {
    stated,
    waiting,
    rules: shown.filter(({ id }) => ruleIds.has(id)),
    personal: {
      items: shown.filter(({ id, scope }) => scope === "me" && !ruleIds.has(id)),
      more: personal.more,
    },
    team: {
      items: shown.filter(({ scope }) => scope === "team"),
      more: Math.max(lines.length - MAX_TEAM, 0),
    },
    notes: [
      ...(untrusted.length > 0
        ? [
            `Lines of ${TEAM_FILE} that wait for the user to run keelson trust: ${untrusted.length}.`,
          ]
        : []),
      ...(warning ? [warning] : []),
    ],
  };
}
