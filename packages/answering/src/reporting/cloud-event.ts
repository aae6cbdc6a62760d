import { Instant, Name, Origin, ProjectName, Sensitivity, toIso } from "@keelson/core-contracts";
import { z } from "zod";
import { TypeName } from "../apps/manifest.js";

const SOURCE = /^app:\/\/(\w[\w.-]{0,63})(?:\/[!-~]{0,200})?$/;
export const parseAppId = (source: string) => SOURCE.exec(source)?.[1] ?? "";

const text = z.string().min(1).max(1000);
/** Headers bring every value as text, and some clients send an id as a number. */
const label = z.preprocess((value) => (typeof value === "number" ? `${value}` : value), Name);

const KnownAttributes = z.object({
  specversion: z.literal("1.0"),
  id: z
    .string()
    .min(1)
    .max(200)
    .describe("Unique under its source. Sending it again stores nothing."),
  source: z.string().regex(SOURCE, "must be app://ID, perhaps with a path after it"),
  type: TypeName,
  time: Instant.refine(
    (time) => /^\d/.test(toIso(time)),
    "must be in the years 0 to 9999",
  ).nullish(),
  subject: text.nullish(),
  dataschema: text.nullish(),
  datacontenttype: text.nullish(),
  data: z.unknown().optional(),
  data_base64: z.base64().nullish(),

  schemaversion: z.preprocess(
    (value) => (/^\d+$/.test(`${value}`) ? Number(value) : value),
    z.int32().min(1).nullish(),
  ),
  correlationid: label.nullish(),
  causationid: label.nullish(),
  sessionid: label.nullish(),
  enduser: label.nullish(),
  project: ProjectName.nullish(),
  sensitivity: Sensitivity.nullish(),
  origin: Origin.nullish(),
});

/** CloudEvents 1.0 in its JSON format, where a null stands for no value. */
export const CloudEvent = KnownAttributes.catchall(
  z.union(
    [z.string().max(1000), z.int32(), z.boolean(), z.null()],
    "must be up to 1,000 characters, a 32-bit integer, true or false",
  ),
).check(({ value, issues }) => {
  const complain = (name: string, message: string) =>
    issues.push({ code: "custom", input: value, path: [name], message });
  const names = Object.keys(value);
  const stray = names.find((name) => !/^([a-z0-9]{1,64}|data_base64)$/.test(name));
  if (stray)
    complain(stray, "is no attribute's name, which has only lower-case letters and digits");
  if (names.length > 64) complain("event", "must have at most 64 attributes");
  if (value.data != null && value.data_base64 != null)
    complain("data_base64", "cannot go with data");
});
export type CloudEvent = z.output<typeof KnownAttributes> & Record<string, unknown>;

/** An event as a search returns it. It is a valid CloudEvent, so it can be reported again. */
export const ShownEvent = z.looseObject({
  specversion: z.literal("1.0"),
  id: z.string(),
  source: z.string(),
  type: z.string(),
  time: z.iso.datetime(),
  schemaversion: z.int(),
  data: z.unknown().optional(),
  project: z.string(),
  sensitivity: Sensitivity,
  origin: Origin,
  keelsonid: z.string().describe("Its id in the journal, for showing, citing and redacting it."),
  recordedtime: z.iso.datetime(),
});
export type ShownEvent = z.infer<typeof ShownEvent>;
