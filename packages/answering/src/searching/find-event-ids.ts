import { FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { label } from "../indexing/labels.js";
import { listEventTypes, selectEntries } from "../indexing/select-entries.js";

/** Finds the ids of the reported events of a conversation or an end user, so that they can be redacted. */
export async function findReportedEventIds(
  reader: Reader,
  about: { project?: string; conversation?: string; endUser?: string },
): Promise<string[]> {
  const { project, conversation, endUser } = about;
  const labels = [
    ...(conversation ? [label.session(conversation)] : []),
    ...(endUser ? [label.endUser(endUser)] : []),
  ];
  if (labels.length === 0) return [];
  const projects = project
    ? [project]
    : (await listEventTypes(reader, FULL_GRANT)).map((row) => row.project);
  const found = [];
  for (const one of new Set(projects)) {
    const selection = { project: one, labels, sensitivity: "secret" } as const;
    found.push(
      (await selectEntries(reader, selection, { order: "oldest", limit: 2 ** 31 - 2 })).items,
    );
  }
  return found.flat().map(({ id }) => id);
}
