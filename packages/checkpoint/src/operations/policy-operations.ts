import {
  coreFault,
  defineOperation,
  Name,
  OWNER,
  ProjectField,
  parseJsonObject,
} from "@keelson/core-contracts";
import type { Examination, Policy, Seen } from "@keelson/safety";
import {
  defineInferredPolicy,
  examine,
  explainVerdict,
  Source,
  type Surroundings,
  Verdict,
} from "@keelson/safety";
import { z } from "zod";
import { checkpointFault } from "../faults.js";
import { formatAllowCommand } from "../holding/advice.js";
import type { Allowances } from "../holding/allowances.js";
import { createMemoryStore, StoreState } from "../in-memory/memory-store.js";
import { openUnstoredConversation } from "../in-memory/unstored-conversation.js";
import { createOwnLedger } from "../judging/evidence.js";

const operation = defineOperation<{
  policy(): Policy;
  allowances: Allowances;
  hasPolicy(): boolean;
  surroundings: () => Surroundings;
}>();
const Text = z.string().max(1_000_000);

const listEntries = ({ definition: { tools, projects = {} }, inherited }: Policy) =>
  [tools, inherited, ...Object.values(projects).map((own) => own.tools)]
    .flatMap((entries) => Object.entries(entries))
    .map(([id, { effect }]) => ({ id, effect }));

/** The operation that checks a policy, or tries it on one call. */
export const policyOperations = {
  policyCheck: operation({
    name: "policy_check",
    summary:
      "Check the policy, or give its verdict on a call. Nothing runs, and nothing is stored.",
    permission: "store:manage",
    effect: "read",
    usesPolicy: true,
    input: z.strictObject({
      tool: Name.optional().describe("The tool's name."),
      arguments: Text.default("{}").describe("Its arguments, as a JSON object."),
      user: Text.optional().describe("What the user has said."),
      result: z.record(Name, Text).optional().describe("A tool, and what it has returned."),
      endUser: Name.optional().describe("The customer whom the caller acts for."),
      project: ProjectField,
    }),
    output: z.object({
      hasPolicy: z.boolean().describe("If not, the verdict is that of unlisted: infer."),
      mode: z.enum(["enforce", "observe"]),
      rules: z
        .array(z.object({ id: z.string(), effect: z.string() }))
        .describe("Those that match the tool, or with none, all."),
      inferred: z
        .object({
          effect: z.string(),
          basis: z.string().describe("What in the tool or the call tells of that effect."),
          request: z.string().optional().describe("What the user has to have asked for."),
          traced: z
            .array(z.object({ argument: z.string(), value: z.string(), shape: z.string() }))
            .describe("The values that must not have been planted."),
        })
        .optional()
        .describe("The rule that was worked out for the tool, if any was."),
      verdict: Verdict.optional(),
      explanation: z.string().optional(),
      remedy: z
        .string()
        .optional()
        .describe("For a hold, the command that allows it from then on."),
      vouched: z.array(z.object({ argument: z.string(), value: z.string(), source: Source })),
    }),

    async run(
      { policy: readPolicy, allowances, hasPolicy, surroundings },
      { tool, user, result = {}, endUser, project, ...given },
    ) {
      if (!hasPolicy() && tool === undefined)
        throw checkpointFault(
          "policy_missing",
          "There is no policy. Give a call to try the inferred rules on it, or start one with: keelson policy init",
        );
      const policy = hasPolicy() ? readPolicy() : defineInferredPolicy();
      const state = { hasPolicy: hasPolicy(), mode: policy.definition.mode };
      if (tool === undefined) return { ...state, rules: listEntries(policy), vouched: [] };
      const args = parseJsonObject(given.arguments);
      if (!args)
        throw coreFault(
          "invalid_input",
          `arguments must be a JSON object, such as '{"to": "kit@example.com"}'.`,
        );

      const context = {
        ...surroundings(),
        project,
        projects: [project],
        caller: { ...OWNER, onBehalfOf: endUser ? { endUser } : undefined },
      };
      const store = createMemoryStore(
        Date.now,
        StoreState.parse({ allowances: await allowances.list(project) }),
      );
      const seen: Seen[] = [];
      const { conversation } = openUnstoredConversation({
        policy: () => policy,
        store,
        context,
        seen,
      });
      if (user) await conversation.hear("user", user);
      for (const [name, value] of Object.entries(result))
        await conversation.admit({ id: name, name, arguments: "{}" }, { value, isError: false });

      const { verdict } = await conversation.judge({
        id: "call",
        name: tool,
        arguments: given.arguments,
      });
      const ledger = await createOwnLedger(seen)(policy);
      const examination = examine(policy, { name: tool, arguments: args }, context);
      const vouched = examination.claims.flatMap(({ argument, value, from, idOf }) => {
        const source = ledger.voucherFor(value, {
          idOf,
          from: typeof from === "object" ? from : undefined,
        });
        return source ? { argument, value, source } : [];
      });
      return {
        ...state,
        verdict,
        vouched,
        inferred: describeInference(examination),
        explanation: explainVerdict(verdict),
        rules: [...policy.rulesFor(tool), ...policy.listProjectRules(project, tool)].map(
          ({ id, effect }) => ({ id, effect }),
        ),
        remedy: verdict.verdict === "ask" ? formatAllowCommand(tool, verdict) : undefined,
      };
    },
  }),
};

function describeInference({ inferred, requests, claims }: Examination) {
  const traced = claims.flatMap(({ argument, value, inferred: use }) =>
    use ? { argument, value, shape: use.shape } : [],
  );
  const request = requests.find(({ phrase }) => phrase)?.phrase;
  return inferred && { effect: inferred.effect, basis: inferred.basis, request, traced };
}
