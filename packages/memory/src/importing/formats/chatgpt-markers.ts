import { z } from "zod";

/** U+E200, then a kind and its fields with U+E202 between them, then U+E201. */
const MARKER = /( ?)\ue200([^\ue200\ue201]*)\ue201|[\ue200-\ue206]/g;
/** Points to a search result that the export does not hold, as `turn0search1` does. */
const REFERENCE = /^(?:turn\d+[a-z_]+\d+[,\s]*)+$/;
const CITATIONS = /cite$/;

/** A kind or a reference, then the name, then a description that is not shown. */
const Named = z.tuple([z.unknown(), z.string()], z.unknown()).transform(([, name]) => name);
const ShownNames = z.union([
  Named,
  z.tuple([z.string()]).transform(([name]) => name),
  z.object({ selections: z.array(Named) }).transform(({ selections }) => selections.join(", ")),
  z.object({ name: z.string() }).transform(({ name }) => name),
]);

/** Replaces ChatGPT's markers with what its reader saw: a name or a link stays, and a citation or a widget goes. */
export const renderMarkers = (text: string) =>
  text.replace(MARKER, (_, space = "", inside = "") => {
    const shown = renderMarker(inside);
    return shown && space + shown;
  });

function renderMarker(inside: string): string {
  const [kind = "", ...fields] = inside.split("\ue202");
  if (CITATIONS.test(kind)) return "";
  const [label = "", target = ""] = fields.filter((field) => !REFERENCE.test(field));
  if (/^https?:\/\//.test(target) && target !== label) return `[${label}](${target})`;
  if (!/^\s*(?:\[\s*"|\{\s*")/.test(label)) return label;
  try {
    return ShownNames.safeParse(JSON.parse(label)).data ?? "";
  } catch {
    // The model writes this JSON, and may leave a quote in a name unescaped.
    return /^\s*\["[^"]*",\s*"(.*?)"\s*(?:,|\]|$)/.exec(label)?.[1] ?? "";
  }
}
