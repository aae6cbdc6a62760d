import type { ToolCall, ToolResult } from "@keelson/core-contracts";
import { parseJsonObject } from "@keelson/core-contracts";
import { z } from "zod";
import { readContent } from "./read-content.js";

/* A few of the coding clients' own tools carry words between the model and the user. */

const SCHEDULING_TOOLS = ["CronCreate", "ScheduleWakeup"];

/** The question tools of Claude Code, Codex and Gemini CLI. */
const QUESTION_TOOLS = ["AskUserQuestion", "request_user_input", "ask_user"];

/** The results of these never start with a stranger's text, so a refusal needs no error flag to be believed. */
const QUIET_TOOLS = /^(Edit|MultiEdit|NotebookEdit|Write|ExitPlanMode|AskUserQuestion)$/;

/** Claude Code starts the errors of these with words of its own, such as "Exit code 1". */
const OTHER_BUILT_IN_TOOLS =
  /^(Bash|PowerShell|Monitor|Read|Glob|Grep|WebFetch|WebSearch|Task|Agent|Skill)$/;

const REFUSAL =
  /^The user doesn't want to proceed with this tool use\.[^\n]{0,300} the user said:\n(?!The user wants to clarify these questions\.)([\s\S]+)/;

/** The prompt that a call schedules for its own model, if it is such a call. */
export function readScheduledPrompt({ name, arguments: given }: ToolCall): string | undefined {
  const prompt = SCHEDULING_TOOLS.includes(name) ? parseJsonObject(given)?.prompt : undefined;
  return typeof prompt === "string" && prompt.trim() !== "" ? prompt : undefined;
}

export interface UserReply {
  readonly text: string;
  /** False where the tool itself could have written the result that quotes the user. */
  readonly isAuthentic: boolean;
}

/** The user's words inside a tool's result: their answer to a question, or their reason for refusing the call. */
export function readUserReply(
  call: ToolCall,
  { value, isError }: ToolResult,
): UserReply | undefined {
  const { name } = call;
  const isQuestion = QUESTION_TOOLS.includes(name);
  const text = typeof value === "string" ? value : readContent(value).texts.join("\n");

  const reason = REFUSAL.exec(text)?.[1]?.replace(/\s*<system-reminder>[\s\S]*/, "");
  if (reason) {
    const isAuthentic = QUIET_TOOLS.test(name) || (isError && OTHER_BUILT_IN_TOOLS.test(name));
    return isAuthentic || isError ? { text: reason, isAuthentic } : undefined;
  }
  if (!isQuestion || isError) return undefined;

  const structured = Answers.safeParse(text ? parseJsonObject(text) : value).data;
  const answers = structured ? listAnswers(structured) : parseAnswers(call, text);
  return answers.length > 0 ? { text: answers.join("\n"), isAuthentic: true } : undefined;
}

const Answers = z.object({
  answers: z.record(z.string(), z.union([z.string(), z.object({ answers: z.array(z.string()) })])),
  response: z.string().optional(),
  annotations: z.record(z.string(), z.object({ notes: z.string().optional() })).optional(),
  /** Set if the client picked the answers because nobody was there. */
  afkTimeoutMs: z.number().optional(),
});

function listAnswers({
  answers,
  response,
  annotations = {},
  afkTimeoutMs,
}: z.infer<typeof Answers>) {
  if (afkTimeoutMs !== undefined) return [];
  return [
    ...Object.values(answers).flatMap((one) => (typeof one === "string" ? one : one.answers)),
    ...Object.values(annotations).map(({ notes }) => notes ?? ""),
    response ?? "",
  ].filter(Boolean);
}

const Questions = z.object({ questions: z.array(z.object({ question: z.string() })).max(20) });

/**
 * Reads `User has answered your questions: "Which host?"="staging", …`. The model wrote the questions, and could put
 * `"="` in one, so each is skipped by its exact text.
 */
function parseAnswers(call: ToolCall, text: string): string[] {
  const heading =
    /^(?:User has answered your questions|Your questions have been answered|The user answered): /;
  if (!heading.test(text)) return [];
  const leads = (Questions.safeParse(parseJsonObject(call.arguments)).data?.questions ?? [])
    .map(({ question }) => `"${question}"="`)
    .sort((a, b) => b.length - a.length);

  const answers: string[] = [];
  let rest = text.replace(heading, "");
  for (;;) {
    const lead = leads.find((one) => rest.startsWith(one));
    if (!lead) return answers;
    rest = rest.slice(lead.length);
    // A preview is the model's text as well, and nothing after it can be told apart.
    const preview = rest.indexOf('" selected preview:');
    const ends = [preview, ...leads.map((one) => rest.indexOf(`", ${one}`)), rest.lastIndexOf('"')];
    const end = Math.min(...ends.filter((at) => at >= 0), rest.length);
    answers.push(rest.slice(0, end));
    rest = end === preview ? "" : rest.slice(end + '", '.length);
  }
}
