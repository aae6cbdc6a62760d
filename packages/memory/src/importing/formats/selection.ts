import {
  highestSensitivity,
  Instant,
  isPersonalProject,
  isTrustedOrigin,
  ProjectName,
  parse,
} from "@keelson/core-contracts";
import { Item } from "../../reading/item.js";
import { isOwnPersonalProject } from "../../scopes/personal-projects.js";
import { importMessages } from "../chat-format.js";
import { importSource } from "../document.js";
import type { ImportContext, RecordFormat } from "../format.js";
import { importMemory } from "../import-memory.js";
import { narrowToEndUser } from "../import-steps.js";

const Line = Item.extend({ project: ProjectName });

/** The kinds of line that are exported only for a person to read. */
const FOR_READING: unknown[] = ["event", "artifact", "excerpt"];

const ORIGINS_DROPPED =
  "Anyone can write such a file, so all of it is external here. To carry your own memory between laptops with its origins, run on each: keelson sync FOLDER";

/** What `export` writes for a part of a store: a header, then one item on each line. */
export const selectionFormat: RecordFormat = {
  description: "an export of chosen items",
  standalone: true,
  recognises: (record) => "keelson" in record && record.keelson === "selection",

  async import(context, records) {
    let hasTrusted = false;
    for await (const { value, place } of records) {
      if ("keelson" in value) continue;
      if ("kind" in value && FOR_READING.includes(value.kind)) {
        context.tally.skip("part of a run, an event or a setting, which is not memory");
        continue;
      }
      const isPersonal = "project" in value && isPersonalProject(`${value.project}`);
      const item = parse(isPersonal ? Item : Line, value, place);
      if (isPersonal && !isOwnPersonalProject(context.caller, item.project)) {
        context.tally.skip("in someone else's personal memory");
        continue;
      }
      const sensitivity = highestSensitivity(item.sensitivity, context.sensitivity);
      const to = { ...narrowToEndUser(context, item.endUser), project: item.project, sensitivity };
      await importItem(to, item, place);
      hasTrusted ||= isTrustedOrigin(item.origin) && item.endUser === undefined;
    }
    if (hasTrusted) context.tally.warn(ORIGINS_DROPPED);
  },
};

async function importItem(to: ImportContext, item: Item, place: string) {
  const { id, kind, status = "active", text, ref, conversation, people, metadata } = item;
  const filed = { text, people, metadata, conversation };
  if (status !== "active" && (status !== "stale" || kind !== "memory"))
    return to.tally.skip(status);
  if (kind === "passage")
    return importSource(to, `${id}:${item.line}`, { ...filed, ref: ref ?? undefined });
  if (kind === "memory") {
    const { type, rationale, domain, time: validFrom, validUntil } = item;
    // A project's goal and state change only through review.
    const kept = type === "goal" || type === "state" ? "fact" : type;
    return importMemory(
      to,
      { key: id, isId: true },
      { ...filed, type: kept, rationale, domain, validFrom, validUntil },
    );
  }
  const { role = "runtime", speaker, title } = item;
  const time = parse(Instant, item.time, place);
  await importMessages(to, [
    { ...filed, id: ref ?? id, conversation: conversation ?? id, role, speaker, title, time },
  ]);
}
