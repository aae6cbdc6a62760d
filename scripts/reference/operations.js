import { operations, toJsonSchema } from "../../packages/runtime/dist/index.js";
import { NOTICE, table } from "./markdown.js";

/** @param {string} name */
export const methodOf = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

export const operationsPage = () => [
  "# Operations",
  NOTICE,
  "",
  "Each takes the same fields as a method, a route and a tool. In [its command](commands.md), `maxTurns` is `--max-turns`.",
  ...operations.flatMap(sectionFor),
];

/** @param {(typeof operations)[number]} operation */
function sectionFor(operation) {
  const { name, summary, permission, tool, local } = operation;
  const { properties = {}, required = [] } = toJsonSchema(operation, "input");
  const fields = Object.entries(properties).map(([field, schema]) => {
    const given = /** @type {{ description?: string, enum?: string[], default?: unknown }} */ (
      schema
    );
    const choices = given.enum ? ` One of ${given.enum.join(", ")}.` : "";
    const fallback = required.includes(field) ? "required" : `${given.default ?? ""}`;
    return [`\`${field}\``, fallback, `${given.description ?? ""}${choices}`];
  });
  const places = [
    `Method \`${methodOf(name)}\``,
    local ? "not served over HTTP" : `route \`POST /v1/${name.replaceAll("_", "/")}\``,
    ...(tool ? [`MCP tool \`${tool}\``] : []),
  ];
  return [
    "",
    `## ${name}`,
    "",
    summary,
    `${places.join(", ")}. ${permission ? `Needs \`${permission}\`` : "Open to anyone"}.`,
    ...(fields.length > 0 ? ["", ...table([["Field", "Default", "Meaning"], ...fields])] : []),
  ];
}
