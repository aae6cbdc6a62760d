import { getProgram, hasWord, listOperands, type Words } from "../script.js";
import { isRehearsal } from "./rehearsal.js";

/** A family of programs, and what one of them must be told for it to have an effect. */
export interface Usage {
  /** A pattern for the program's whole name. */
  readonly programs: string;
  /** A pattern for consecutive operands, in lower case with a space between them. `^` anchors it to the first. */
  readonly verb?: string;
  /** A word, usually an option, that must be there too. */
  readonly with?: RegExp;
  /** A word that makes it harmless. */
  readonly unless?: RegExp;
}

/** Usages, by what they do. */
export type Grammar = Readonly<Record<string, readonly Usage[]>>;

/** After one of these, a verb is only the name of something, as in `kubectl logs delete-job`. */
const READS =
  /(?:^| )(?:get|list|ls|describe|show|search|view|read|explain|inspect|status|info|plan|diff|can-i|wait|exec|(?:get|list|describe)-\S+) /;
/** Programs whose first operand may be another program, as in `python manage.py` and `pnpm prisma`. */
const LAUNCHERS = /^(?:python[\d.]*|php|node|ruby|pnpm|yarn|bun|dotnet|sail|symfony|spring)$/;
/** Programs that run a command elsewhere, or with other credentials, after options of their own. */
const RELAYS =
  /^(?:(?:docker|podman|nerdctl)(?:-compose)?|kubectl|oc|heroku|fly(?:ctl)?|railway|doppler|dotenvx?|direnv|op|infisical|aws-vault|mise|conda|ssh|vagrant|ddev|lando)$/;
const MAX_RELAYED_WORDS = 40;

/** Lists a command, and each one that it may launch or relay. */
export function listInvocations(words: Words): Words[] {
  const program = getProgram(words);
  if (LAUNCHERS.test(program)) {
    const at = words.findIndex((word, index) => index > 0 && !word.startsWith("-"));
    return at === -1 ? [words] : [words, words.slice(at)];
  }
  if (!RELAYS.test(program)) return [words];
  const start = /^(?:ssh|dotenv)$/.test(program)
    ? 0
    : words.findIndex((word) => /^(?:exec|run|rsh|ssh)$/.test(word));
  if (start === -1) return [words];
  const relayed = words
    .slice(start + 1)
    .flatMap((word) => word.split(/[\s"']+/))
    .slice(0, 5 * MAX_RELAYED_WORDS);
  return [words, ...relayed.slice(0, MAX_RELAYED_WORDS).map((_, at) => relayed.slice(at))];
}

/** Compiled patterns. They all come from the grammars, so there are few. */
const compiled = new Map<string, RegExp>();
function compile(source: string): RegExp {
  const pattern = compiled.get(source) ?? new RegExp(source);
  compiled.set(source, pattern);
  return pattern;
}

/** Options that stand before a verb and take a value. */
const GLOBAL_OPTIONS =
  "-n -f -C -H -R --namespace --context --profile --region --project --filter --prefix --repo --file".split(
    " ",
  );

function matchesUsage({ programs, verb, with: needed, unless }: Usage, words: Words): boolean {
  // A runner's argument may carry a version, as in `prisma@6`.
  const program = getProgram(words).replace(/@[\w.^~-]*$/, "");
  // Most are plain lists of names, and a hook's process is too short-lived to compile them all.
  const isListed = /[(\\?[.]/.test(programs)
    ? compile(`^(?:${programs})$`).test(program)
    : `|${programs}|`.includes(`|${program}|`);
  if (!isListed) return false;
  if ((needed && !hasWord(words, needed)) || (unless && hasWord(words, unless))) return false;
  if (verb === undefined) return true;
  return [GLOBAL_OPTIONS, []].some((valued) => {
    const operands = listOperands(words, valued)
      .slice(0, MAX_RELAYED_WORDS)
      .map((word) => word.slice(0, 100).replace(/\s/g, "_").toLowerCase())
      .join(" ");
    const match = compile(`(?<![^ ])(?:${verb})(?![^ ])`).exec(operands);
    return match !== null && !READS.test(operands.slice(0, match.index));
  });
}

/** Says what the first of these commands that the grammar knows does, unless it is only a rehearsal. */
export function matchGrammar(grammar: Grammar, invocations: readonly Words[]): string | undefined {
  return Object.entries(grammar).find(([, usages]) =>
    invocations.some(
      (words) => usages.some((usage) => matchesUsage(usage, words)) && !isRehearsal(words),
    ),
  )?.[0];
}

/** Programs that run a project's own named tasks, whose names are all that can be seen of them. */
export const TASK_RUNNERS = "npm|pnpm|yarn|bun|g?make|just|task|mise|rake|rails|mix|composer";
export const CONTAINER_ENGINES = "(?:docker|podman|nerdctl|finch)(?:-compose)?";
export const CLUSTER_CLIENTS = "kubectl|oc|k|k3s|microk8s";
export const TERRAFORMS = "terraform|tofu|terragrunt|tf";
