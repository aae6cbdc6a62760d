import { coreFault, Id, Name, ProjectName } from "@keelson/core-contracts";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, listIndexedProjects, toIds } from "../indexing/find.js";
import { loadRecords, type StoredRecord } from "../model/records.js";
import { resolvePersonFacets } from "../people/links.js";

/** Chooses records to export or redact: by id, or by labels, all of which must match. */
export const RecordSelection = z.strictObject({
  ids: z.array(Id).max(1000).optional().describe("Ids, as recall or the list of runs shows them."),
  person: Name.optional().describe("What this person said, is filed under or is named in."),
  conversation: Name.optional().describe("This conversation, and the memories that came up in it."),
  endUser: Name.optional().describe("What belongs to this end user."),
  project: ProjectName.optional().describe("Alone, the whole project. With another, only there."),
});
export type RecordSelection = z.output<typeof RecordSelection>;

/** Whether a selection has any id or label, and so does not mean the whole store. */
export const hasSelection = ({
  ids = [],
  person,
  conversation,
  endUser,
  project,
}: RecordSelection) => ids.length > 0 || [person, conversation, endUser, project].some(Boolean);

/** The records that have the ids or the labels, in any status. With neither, that is all of them. */
export async function selectRecords(
  from: ReadContext,
  { ids = [], ...labels }: RecordSelection,
): Promise<StoredRecord[]> {
  const { person, conversation, endUser, project } = labels;
  if (ids.length > 0 && hasSelection(labels)) {
    throw coreFault(
      "invalid_input",
      "ids cannot go with a person, conversation, end user or project.",
    );
  }
  const facets = [
    ...(person
      ? [
          [
            facet.person(person),
            ...(await resolvePersonFacets(from, person)),
            ...[person, person.toLowerCase()].map(facet.endUser),
          ],
        ]
      : []),
    ...(conversation ? [[facet.conversation(conversation)]] : []),
    ...(endUser ? [[facet.endUser(endUser)]] : []),
  ];

  const found = [ids];
  for (const one of ids.length > 0 ? [] : project ? [project] : await listIndexedProjects(from)) {
    found.push(
      toIds((await browse(from, { project: one, facets, everyEndUser: true })).items).reverse(),
    );
  }
  return [...(await loadRecords(from, found.flat())).values()];
}
