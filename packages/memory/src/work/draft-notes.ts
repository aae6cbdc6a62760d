import {
  FULL_GRANT,
  highestSensitivity,
  type Origin,
  parseJsonObject,
  type Sensitivity,
  type ToolCall,
  weakestOrigin,
} from "@keelson/core-contracts";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import {
  CallJudged,
  RunStarted,
  StepFinished,
  StepProposed,
  ToolStep,
  toPhaseId,
  UserMessage,
} from "@keelson/runs";
import { readTypedText } from "@keelson/safety";
import type { ReadContext, WorkingTree } from "../deps.js";
import { type WorkAction, type WorkNote, WorkNoted } from "./note.js";
import { toPosixPath, UNKNOWN_ROOT } from "./paths.js";
import { findToolRole, readCall } from "./read-call.js";
import { readOutcome } from "./read-outcome.js";

/** A note with its event's labels, whether or not it is stored yet. */
export interface LabelledNote extends WorkNote {
  readonly run: string;
  readonly project: string;
  readonly time: number;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
}

export function readNote(event: JournalEvent | undefined): LabelledNote | undefined {
  const note = payloadOf(WorkNoted, event);
  if (!event || !note) return undefined;
  const { stream: run, project, time, origin, sensitivity } = event;
  return { ...note, run, project, time, origin, sensitivity };
}

const CODING_CLIENTS = ["claude-code", "codex", "gemini", "cursor", "vscode"];

/** Whether a run is one that hooks recorded or that was imported, and is no customer's. */
export function mayHoldWork(start: JournalEvent | undefined): boolean {
  const { entrance = "", ref, endUser } = payloadOf(RunStarted, start) ?? {};
  return endUser === undefined && (ref !== undefined || CODING_CLIENTS.includes(entrance));
}

const quotesOutput = (action: WorkAction) =>
  action.kind === "branch" ||
  (action.kind === "commit" && action.hash !== undefined) ||
  (action.kind === "command" && action.error !== undefined);

/**
 * Drafts a note for each turn that a run has taken since its last note. It reads only those turns' events.
 * `checkout` is where the run is now, so its branch counts for the last turn alone.
 */
export async function draftNotes(
  from: ReadContext,
  run: string,
  checkout?: WorkingTree,
): Promise<LabelledNote[]> {
  const { journal, reader } = from;
  const [start] = (await journal.query(reader, FULL_GRANT, { stream: run, limit: 1 })).items;
  if (!start || !mayHoldWork(start)) return [];
  const { conversation, entrance } = payloadOf(RunStarted, start) ?? {};
  const newest = { stream: run, types: [WorkNoted.type], order: "newest", limit: 1 } as const;
  const last = readNote((await journal.query(reader, FULL_GRANT, newest)).items[0]);

  const top = checkout && toPosixPath(checkout.top);
  const begin = (previous?: LabelledNote): LabelledNote => ({
    ...{ run, conversation, project: start.project, time: start.time },
    ...{ origin: "agent", sensitivity: start.sensitivity },
    ...{ from: (previous?.through ?? 0) + 1, through: previous?.through ?? 0 },
    ...{ root: top ?? previous?.root, branch: previous?.branch },
    ...{ requests: [], calls: 0, actions: [] },
  });
  const notes: LabelledNote[] = [];
  let note = begin(last);
  function cover(
    { version: through, time, sensitivity }: JournalEvent,
    more: Partial<LabelledNote>,
  ) {
    const level = highestSensitivity(note.sensitivity, sensitivity);
    note = { ...note, ...more, through, time, sensitivity: level };
  }

  const findProposal = createProposalFinder(from);
  const folders = new Map<string | null, string>();
  const running = new Map<string, ToolCall>();
  for await (const event of journal.readStream(reader, FULL_GRANT, run, { from: note.from })) {
    const prompt = payloadOf(UserMessage, event);
    if (prompt && !prompt.continues) {
      if (note.calls > 0) note = begin(notes[notes.push(note) - 1]);
      const { folder, branch } = prompt.metadata ?? {};
      cover(event, {
        requests: readTypedText(prompt.text).text ? [...note.requests, event.id] : note.requests,
        ...(typeof folder === "string" && !note.root && { root: toPosixPath(folder) }),
        ...(typeof branch === "string" && branch !== "HEAD" && branch && { branch }),
      });
    }

    const moved = payloadOf(CallJudged, event)?.folder;
    if (moved) folders.set(event.causeId, toPosixPath(moved));
    const imported = payloadOf(StepProposed, event)?.folder;
    if (imported) folders.set(event.id, toPosixPath(imported));

    const proposal = await findProposal(event);
    const finished = payloadOf(StepFinished, event);
    const given = proposal && readProposal(proposal);
    const result = given && ToolStep.result.safeParse(finished?.result).data;
    if (!proposal || !given || !result || !(entrance || findToolRole(given.name))) continue;

    const outcome = readOutcome(result);
    // Codex reports the end of a slow command to a later call, which names its session.
    const call = running.get(`${parseJsonObject(given.arguments)?.session_id}`) ?? given;
    const session = outcome.status === "running" && /session ID (\d+)/.exec(outcome.output)?.[1];
    if (session) running.set(session, call);
    const root = note.root ?? UNKNOWN_ROOT;
    const actions =
      finished?.outcome === "done"
        ? readCall(call, outcome, { root, folder: folders.get(proposal.id) ?? root })
        : [];
    for (const action of actions) {
      const named =
        action.kind === "commit" ? action.branch : action.kind === "branch" && action.name;
      if (named) note = { ...note, branch: named };
      note.actions.push(action);
    }
    cover(event, {
      calls: note.calls + 1,
      origin: weakestOrigin(
        note.origin,
        proposal.origin,
        actions.some(quotesOutput) ? event.origin : "agent",
      ),
    });
  }

  const branch = checkout?.branch ?? note.branch;
  // A turn's branch is noted as it begins, since no hook may report its end.
  const hasMoved = checkout?.branch !== undefined && branch !== (notes.at(-1) ?? last)?.branch;
  const isWorthKeeping = note.calls > 0 || note.requests.length >= MAX_UNNOTED_PROMPTS;
  return isWorthKeeping || (hasMoved && note.through >= note.from)
    ? [...notes, { ...note, branch }]
    : notes;
}

/** Prompts that led to no call go into the next note, and are read again until there is one. */
const MAX_UNNOTED_PROMPTS = 20;

/** Takes a run's events in order, and gives the proposal of each that is a result. */
function createProposalFinder({ journal, reader }: ReadContext) {
  const open = new Map<string, JournalEvent>();
  return async (event: JournalEvent): Promise<JournalEvent | undefined> => {
    const proposed = payloadOf(StepProposed, event);
    if (proposed) open.set(proposed.key, event);
    const key = payloadOf(StepFinished, event)?.key;
    if (key === undefined) return undefined;
    const known = open.get(key);
    if (open.delete(key)) return known;
    // The call was under way when the last note was written.
    const run = { id: event.stream, project: event.project, actor: event.actor };
    const ids = [toPhaseId(run, key, "proposal"), event.causeId ?? event.id];
    const found = await journal.find(reader, FULL_GRANT, ids);
    return [...found.values()].find(({ type }) => type === StepProposed.type);
  };
}

const readProposal = (event: JournalEvent) =>
  ToolStep.proposal.safeParse(payloadOf(StepProposed, event)?.proposal).data;

/** Whether an event proposes a call to one of a coding agent's own tools. */
export const isCodingCall = (event: JournalEvent) =>
  event.type === StepProposed.type && findToolRole(readProposal(event)?.name ?? "") !== undefined;
