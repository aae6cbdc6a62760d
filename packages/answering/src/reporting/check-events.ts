import {
  type Caller,
  check,
  coreFault,
  Fault,
  isPermitted,
  nestsTooDeep,
} from "@keelson/core-contracts";
import { createPacer } from "@keelson/database";
import { EDGE_REQUEST } from "../apps/built-in.js";
import { type DataValidator, runWithinTimeLimit } from "../apps/compile-schema.js";
import { findDataFlaw } from "../apps/fields.js";
import { resolveApp } from "../apps/resolve-app.js";
import type { LoadedSchema } from "../apps/schemas.js";
import type { HistoryDeps } from "../deps.js";
import { historyFault } from "../faults.js";
import { CloudEvent, parseAppId } from "./cloud-event.js";
import { parseEventData } from "./parse-event-data.js";

const MAX_DATA_BYTES = 256 * 1024;

/** An event that its caller may report, and whose data fits its schema. */
export interface CheckedEvent {
  readonly given: CloudEvent;
  readonly app: string;
  readonly schema: LoadedSchema;
  readonly data: unknown;
}

/** Prefixes a fault's message with the event's index, if the batch has several events. */
export const prefixEventIndex = (at: number, count: number, error: unknown) =>
  error instanceof Fault && count > 1 ? error.reworded(`events[${at}]: ${error.message}`) : error;

export async function checkEvents(
  deps: HistoryDeps,
  caller: Caller,
  events: readonly unknown[],
): Promise<CheckedEvent[]> {
  const all: { checked: CheckedEvent; validate: DataValidator }[] = [];
  const pace = createPacer();
  for (const [at, event] of events.entries()) {
    await pace();
    try {
      const checked = await checkEvent(deps, caller, event);
      all.push({ checked, validate: await checked.schema.validator() });
    } catch (error) {
      throw prefixEventIndex(at, events.length, error);
    }
  }

  return runWithinTimeLimit("Checking the events", () =>
    all.map(({ checked, validate }, at) => {
      // An event with no data is validated as an empty object.
      const problem = validate(checked.data ?? {});
      if (!problem) return checked;
      const fault = historyFault("event_invalid", `${checked.given.type}: ${problem}`);
      throw prefixEventIndex(at, events.length, fault);
    }),
  );
}

async function checkEvent(
  { schemas, database }: HistoryDeps,
  caller: Caller,
  event: unknown,
): Promise<CheckedEvent> {
  const read = check(CloudEvent, event);
  if (!read.ok) throw historyFault("event_invalid", read.message);
  const given: CloudEvent = read.value;
  const { type, data_base64: encoded, datacontenttype } = given;
  const [app, version] = [resolveApp(caller, parseAppId(given.source)), given.schemaversion ?? 1];
  if (type === EDGE_REQUEST && !isPermitted(caller, "edge:request"))
    throw coreFault("scope_denied", `${type} needs the edge:request permission.`);

  const schema = await schemas.find(database, { app, type, version });
  if (!schema) {
    const advice = "Register it with: keelson apps register MANIFEST";
    throw historyFault(
      "schema_unknown",
      `app://${app} has no schema for ${type} version ${version}. ${advice}`,
    );
  }

  const data =
    encoded == null
      ? (given.data ?? undefined)
      : parseEventData(Buffer.from(encoded, "base64"), datacontenttype ?? undefined);
  const json = JSON.stringify(data) ?? "";
  if (Buffer.byteLength(json) > MAX_DATA_BYTES)
    throw coreFault("input_too_large", "data may be at most 256 KiB.");
  if (nestsTooDeep(json)) throw historyFault("event_invalid", "data nests too deeply.");
  const flaw = findDataFlaw(data);
  if (flaw) throw historyFault("event_invalid", flaw);
  return { given, app, schema, data };
}
