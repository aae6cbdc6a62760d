import type { AuditFinding, Tool } from "./tool.js";

/** What OpenAI's and Anthropic's APIs both accept. */
const PORTABLE_NAME = /^[\w-]{1,64}$/;

/**
 * Finds the tools that are safe to offer. Two tools with one name are both left out, because a rule
 * written for one must not admit the other.
 */
export function auditTools(tools: readonly Tool[]): { passed: Tool[]; findings: AuditFinding[] } {
  const byName = new Map<string, [Tool, ...Tool[]]>();
  for (const tool of tools) {
    const namesakes = byName.get(tool.name);
    if (namesakes) namesakes.push(tool);
    else byName.set(tool.name, [tool]);
  }

  const findings = new Map<string, AuditFinding>();
  for (const [subject, namesakes] of byName) {
    const finding = auditTool(namesakes[0], namesakes);
    if (finding) findings.set(subject, { ...finding, subject });
  }
  const passed = tools.filter(({ name }) => findings.get(name)?.severity !== "error");
  return { passed, findings: [...findings.values()] };
}

function auditTool({ name, source, description }: Tool, namesakes: Tool[]) {
  if (!PORTABLE_NAME.test(name)) {
    const message = `${JSON.stringify(name)}, from ${source}, must be named with up to 64 letters, digits, _ and -.`;
    return { code: "name_invalid", severity: "error", message } as const;
  }
  if (namesakes.length > 1) {
    const sources = namesakes.map((tool) => tool.source).join(" and ");
    const message = `${name} is offered by ${sources}. Rename one, or give a server a prefix.`;
    return { code: "name_repeated", severity: "error", message } as const;
  }
  if (description.trim() === "") {
    const message = `${name}, from ${source}, has no description, so a model must guess what it does.`;
    return { code: "description_missing", severity: "warning", message } as const;
  }
  return undefined;
}
