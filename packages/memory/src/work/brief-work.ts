import type { BriefSection } from "../briefing/pack.js";
import type { ReadContext } from "../deps.js";
import { readRecordPages } from "./load-records.js";
import type { WorkRecord } from "./record.js";
import { toWorkItem } from "./work-item.js";

const RECORDS = 3;
const MAX_LINE = 2000;

/** The hand-over's section on the last conversations' work. It quotes no command's output. */
export async function buildWorkSection(
  from: ReadContext,
  projects: readonly string[],
): Promise<BriefSection> {
  const records: WorkRecord[] = [];
  for await (const page of readRecordPages(from, { projects, pageSize: 50 }))
    if (records.push(...page) >= RECORDS) break;

  const entries: string[][] = [];
  for (const [at, record] of records.slice(0, RECORDS).entries()) {
    const forms: string[] = [];
    for (const limit of at === 0 ? [4, 2, 1] : [2, 1]) {
      const { id, text, origin } = await toWorkItem(from, record, { limit });
      forms.push(`${text.replaceAll("\n", " ")} (record of work, origin ${origin}, ${id})`);
    }
    entries.push(forms.filter((form, n) => form.length <= MAX_LINE || n === forms.length - 1));
  }
  return { heading: "Work done, newest first:", pluralName: "records of work", entries };
}
