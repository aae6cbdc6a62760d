import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, browseMemories, loadHitRecords } from "../indexing/find.js";
import type { StoredMemory } from "../model/records.js";
import { findOnSubject } from "./find-replacement.js";
import { applyFollowUp, givesSize, takesBack } from "./follow-ups.js";

interface FollowUpMessage {
  readonly id: string;
  readonly project: string;
  readonly time: number;
  readonly conversation?: string;
  readonly endUser?: string;
}

/** The user's previous message is among this many of the conversation's latest records. */
const LOOK_BACK = 40;

/**
 * Finds the one memory that a follow-up corrects or takes back: what was learned from the same
 * message, or else from the user's previous one. `text` is the follow-up as a whole statement.
 */
export async function resolveFollowUp(
  from: ReadContext,
  message: FollowUpMessage,
  followUp: string,
  personalProject?: string,
): Promise<{ earlier: StoredMemory; text: string } | undefined> {
  const { project, id } = message;
  const listLearned = async (source: string | undefined) =>
    source === undefined
      ? []
      : browseMemories(from, {
          project,
          siblings: personalProject ? [personalProject] : [],
          facets: [[facet.cites(source)], [facet.status("active")]],
        });
  const lookUps = [
    () => listLearned(id),
    async () => listLearned(await findPreviousMessage(from, message)),
    async () => (givesSize(followUp) ? findOnSubject(from, message, ["size", "wear"]) : []),
  ];
  for (const lookUp of lookUps) {
    const fitting = (await lookUp()).flatMap((earlier) => {
      const text = takesBack(followUp) ? followUp : applyFollowUp(followUp, earlier.body.text);
      return text && earlier.body.type !== "episode" ? { earlier, text } : [];
    });
    if (fitting.length > 0) return fitting.length === 1 ? fitting[0] : undefined;
  }
  return undefined;
}

async function findPreviousMessage(
  from: ReadContext,
  { id, project, conversation, time }: FollowUpMessage,
) {
  if (conversation === undefined) return undefined;
  const facets = [
    [facet.conversation(conversation)],
    [facet.kind("message"), facet.type("episode")],
  ];
  const { items } = await browse(from, { project, facets, begunBy: time, limit: LOOK_BACK });
  const said = [...(await loadHitRecords(from, items)).values()]
    .filter(({ body }) => "role" in body && body.role === "user")
    .map((record) => record.id);
  return said.includes(id) ? said[said.indexOf(id) + 1] : undefined;
}
