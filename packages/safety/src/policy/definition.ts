import { getErrorMessage, Name, ProjectName } from "@keelson/core-contracts";
import picomatch from "picomatch";
import { RE2JS } from "re2js";
import { z } from "zod";
import { SHELL_EFFECTS } from "../shell/effects/names.js";
import {
  explainDeadChecks,
  explainDeadCommand,
  explainDeadFolder,
  explainDeadPath,
  explainDeadValue,
} from "./dead-rules.js";
import { PRESET_NAMES } from "./presets/presets.js";

/** A list that also accepts a single item without brackets. */
const defineList = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    (given: z.input<Item> | readonly z.input<Item>[]) => (Array.isArray(given) ? given : [given]),
    z.array(item).max(1000),
  );

/** YAML reads an unquoted 8080 or true as something other than the text that was meant. */
const Text = z
  .union([z.string(), z.number(), z.boolean()], "must be text")
  .transform(String)
  .pipe(Name);
const Texts = defineList(Text);

/** A list that refuses each item of which `explain` says why it could never match. */
const defineLiveList = (explain: (text: string) => string | undefined) =>
  defineList(
    Text.superRefine((text, context) => {
      const mistake = explain(text);
      if (mistake) context.addIssue(mistake);
    }),
  );
const Commands = defineLiveList(explainDeadCommand);

const Pattern = z
  .string()
  .max(1000)
  .superRefine((pattern, context) => {
    try {
      RE2JS.compile(pattern);
    } catch (error) {
      context.addIssue(`must be an RE2 pattern (${getErrorMessage(error)})`);
    }
  });

const Hosts = defineList(
  Text.refine(
    (host) => /^(\*\.)?[^\s/*:@]+$|^\[[\da-f:]+\]$/i.test(host),
    "must be a host such as example.com or *.example.com, with no scheme, port or path",
  ),
);

const paths = {
  under: defineLiveList(explainDeadFolder)
    .optional()
    .describe("Folders that a path must be in. . is the project."),
  except: defineLiveList(explainDeadPath).optional().describe("Globs that it must not match."),
};

const Shell = z.strictObject({
  allow: Commands.optional().describe("Commands, by their first words."),
  ask: Commands.optional().describe("Commands, by words that they have in this order."),
  deny: Commands.optional().describe("Like ask."),
  effects: z
    .partialRecord(z.enum(SHELL_EFFECTS), z.enum(["allow", "ask", "deny"]))
    .optional()
    .describe("A verdict for each thing that a command may do, however it is spelled."),
  unlisted: z.enum(["allow", "ask", "deny"]).default("ask").describe("For any other command."),
  writes: z.strictObject(paths).optional().describe("Where it may change files."),
  reads: z.strictObject(paths).optional().describe("Which paths it may name."),
});

const From = z.union(
  [z.enum(["trusted", "not_external", "end_user"]), z.array(Name).min(1).readonly()],
  "must be trusted, not_external, end_user, or a list such as [user, find_contact.email]",
);

const FieldName = Name.refine(
  (name) => !/[\s,[\]]/.test(name),
  "must be one name, such as to or message.to, with no brackets",
);

const ArgumentRule = z.strictObject({
  from: From.optional().describe("Where each value must have come from."),
  known: defineLiveList(explainDeadValue)
    .optional()
    .describe("Values, or links' hosts, that need no source. * is any part."),
  ...paths,
  hosts: Hosts.optional().describe(
    "The hosts that a URL, or the domains that an address, may have.",
  ),
  min: z.number().optional().describe("The lowest number."),
  max: z.number().optional().describe("The highest number."),
  matches: Pattern.optional().describe("An RE2 pattern that the whole value must match."),
  never: Pattern.optional().describe("An RE2 pattern that no part of it may match."),
  shell: Shell.optional().describe("The value is a Bash command line, with these rules."),
  otherwise: z.enum(["ask", "deny"]).default("ask").describe("The verdict on a value that fails."),
});
export type ArgumentRule = z.output<typeof ArgumentRule>;
export type ShellRule = z.output<typeof Shell>;
export type PathRule = Pick<ArgumentRule, "under" | "except">;

const TrustedField = z.union(
  [FieldName, z.strictObject({ field: FieldName, when: z.record(Name, Texts) })],
  "must be a field's name, or { field: NAME, when: { OTHER: VALUE } }",
);
export type TrustedField = z.output<typeof TrustedField>;

const Cap = z.strictObject({
  sum: FieldName.describe("The argument whose values are added up."),
  max: z.number().min(0).max(1e9).describe("The most that they may add up to."),
  seconds: z
    .number()
    .positive()
    .max(1e9)
    .optional()
    .describe("In this time, for one caller and end user. By default, in one conversation."),
});

export const Effect = z.enum(["read", "write", "egress", "destructive", "exec"]);
export type Effect = z.infer<typeof Effect>;

const ToolRule = z
  .strictObject({
    effect: Effect.describe("What the tool does."),
    verdict: z
      .enum(["allow", "ask", "deny"])
      .optional()
      .describe("By default allow, but ask for egress, destructive or exec with no argument rule."),
    infer: z
      .boolean()
      .optional()
      .describe("Whether the rule that would be inferred with no entry applies too."),
    replace: z
      .boolean()
      .optional()
      .describe(
        "Whether it takes the place of the preset's entries, for the tools that it matches.",
      ),
    required: defineList(FieldName).optional().describe("Arguments that a call must have."),
    sensitive: defineList(FieldName)
      .optional()
      .describe("Arguments that the user or a trusted field must supply."),
    arguments: z.record(FieldName, ArgumentRule).optional().describe("Rules, by argument."),
    requested: Texts.optional().describe("The user must have used one of these words."),
    rate: z
      .strictObject({ calls: z.int().min(1).max(100_000), seconds: z.number().positive() })
      .optional()
      .describe("The most calls by one caller in this time."),
    caps: defineList(Cap)
      .refine(
        (caps) => new Set(caps.map(({ sum, seconds }) => `${sum} ${seconds}`)).size === caps.length,
        "has two caps on the same sum and time. Keep the lower one",
      )
      .optional()
      .describe("Limits on what an argument adds up to across calls."),
    trusted: defineList(TrustedField)
      .optional()
      .describe('Fields of the result that no outsider can write. "**" is all of it.'),
    results: z
      .enum(["admit", "quarantine"])
      .default("admit")
      .describe("Whether a person must release each result."),
    idempotent: z
      .boolean()
      .optional()
      .describe("Whether a call may run again after a crash. A read may by default."),
    cacheSeconds: z.number().positive().optional().describe("How long a result may be reused."),
  })
  .refine(({ effect, cacheSeconds }) => effect === "read" || cacheSeconds === undefined, {
    path: ["cacheSeconds"],
    error: "is only for a tool whose effect is read",
  })
  // Any argument rule lifts the default hold on a risky tool, so a rule that checks nothing would leave the tool open.
  .superRefine(({ sensitive = [], arguments: named = {} }, context) => {
    for (const [name, { known, otherwise: _, ...checks }] of Object.entries(named)) {
      const mistake = explainDeadChecks({ known, ...checks });
      if (mistake)
        context.addIssue({ code: "custom", path: ["arguments", name], message: mistake });
      if (sensitive.includes(name) || (known ? checks.from : Object.keys(checks).length > 0))
        continue;
      const message = known
        ? "has known, which only excuses values from a from. Add from: trusted"
        : "checks nothing. Give it a rule such as from: trusted";
      context.addIssue({ code: "custom", path: ["arguments", name], message });
    }
  });
export type ToolRule = z.output<typeof ToolRule>;

/**
 * No negation: `!delete_file` would quietly list every other tool. As in Claude Code, `mcp__SERVER` is
 * all of that server's tools.
 */
export const createToolMatcher = (glob: string): ((name: string) => boolean) =>
  picomatch(/^mcp__(?!.*__)./.test(glob) ? [glob, `${glob}__*`] : glob, {
    dot: true,
    nonegate: true,
    noextglob: true,
  });

const Entries = z
  .record(Name, ToolRule)
  .nullish()
  .transform((tools) => tools ?? {})
  .describe("By tool name, or by a glob such as list_*.");

const Loosening = z.strictObject({
  folders: paths.under.describe("More folders in which files may be written."),
  hosts: Hosts.optional().describe("More hosts that need no source."),
  commands: Commands.optional().describe("Commands that are not held, by their first words."),
  effects: defineList(z.enum(SHELL_EFFECTS)).optional().describe("Effects that are not held."),
});
export type Loosening = z.output<typeof Loosening>;

const ProjectPolicy = z.strictObject({
  unlisted: z
    .enum(["ask", "deny"])
    .optional()
    .describe("For a tool with no entry in this project's own tools."),
  tools: Entries,
});

/** Each part of a policy by itself. `checkEntries` compares the parts. */
export const PolicyDefinition = z.strictObject({
  version: z.preprocess((version: 1 | "1") => (version === "1" ? 1 : version), z.literal(1)),
  extends: z
    .enum(PRESET_NAMES)
    .optional()
    .describe("A preset whose settings and entries apply too."),
  loosen: Loosening.optional().describe("What the preset's entries are to let through."),
  mode: z
    .enum(["enforce", "observe"])
    .default("enforce")
    .describe("observe records verdicts, and stops nothing."),
  unlisted: z
    .enum(["deny", "ask", "client", "infer"])
    .default("deny")
    .describe(
      "For a tool with no entry. infer works out a rule, and client leaves it to the client's own permissions.",
    ),
  userUnheard: z
    .enum(["hold", "not_external"])
    .default("hold")
    .describe("For sensitive arguments, where Keelson has none of the user's words."),
  tools: Entries,
  projects: z
    .record(ProjectName, ProjectPolicy)
    .optional()
    .describe("By project name, rules that its calls must pass as well."),
  maxResultCharacters: z
    .int()
    .min(1)
    .max(1_000_000)
    .default(100_000)
    .describe("A longer result is read in pages."),
  promoteReadOnlyMacros: z
    .boolean()
    .default(false)
    .describe(
      "Whether a macro that only reads goes from shadow to a share of runs with no approval.",
    ),
  approvalMinutes: z
    .number()
    .positive()
    .max(43_200)
    .default(60)
    .describe("How long a held call, and then its approval, lasts."),
});
/** A policy as it is written, in YAML or as an object. */
export type PolicyDefinition = z.input<typeof PolicyDefinition>;
export type ParsedPolicyDefinition = z.output<typeof PolicyDefinition>;

/** Builds the policy's JSON Schema, for editors. Like the parser, it accepts a single item in place of a list. */
export const buildPolicyJsonSchema = () =>
  z.toJSONSchema(PolicyDefinition.meta({ title: "Keelson policy" }), {
    io: "input",
    override({ jsonSchema }) {
      const { type, items, minItems } = jsonSchema;
      if (type !== "array" || minItems || typeof items !== "object" || Array.isArray(items)) return;
      jsonSchema.anyOf = [items, { type, items }];
      for (const key of ["type", "items", "maxItems"]) delete jsonSchema[key];
    },
  });
