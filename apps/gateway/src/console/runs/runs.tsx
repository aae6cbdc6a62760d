import type { OutputOf } from "@keelson/runtime";
import {
  Act,
  Confirm,
  count,
  Empty,
  Facts,
  More,
  Ref,
  Section,
  short,
  Table,
  Tag,
  Time,
} from "../parts/parts.js";
import { type Actions, ifAllowed, type Page, type Pages, type Visit } from "../visit.js";
import { ProvenanceGraph } from "./provenance-graph.js";
import { Timeline } from "./timeline.js";

async function list({ keelson, project, field }: Visit): Promise<Page> {
  const { runs, cursor } = await keelson.runsList({ project, limit: 25, cursor: field("cursor") });
  const rows = [];
  for (const { id, time, task, workflow, ref, model, entrance, endUser } of runs) {
    const state = (await ifAllowed(keelson.runsStatus({ id })))?.runs[0]?.state;
    rows.push([
      <Ref id={id}>
        <bdi>{short(task ?? workflow ?? ref ?? id, 90)}</bdi>
      </Ref>,
      state && <Tag is={state} />,
      <bdi>
        {[entrance ?? model ?? (workflow ? "workflow" : "recording"), endUser]
          .filter(Boolean)
          .join(", for ")}
      </bdi>,
      <Time at={time} />,
    ]);
  }
  return {
    title: "Runs",
    under: "/runs",
    body:
      runs.length > 0 ? (
        <>
          <Table heads={["Task", "State", "Through", "Started"]} rows={rows} />
          <More path="/runs" cursor={cursor} />
        </>
      ) : (
        <Empty title="This project has no runs yet">
          Start one with <code>keelson run "…"</code>, or point an OpenAI or Anthropic client at
          this gateway.
        </Empty>
      ),
  };
}

async function one({ keelson, id }: Visit): Promise<Page> {
  const account = await keelson.runsShow({ id });
  const [standing] = (await ifAllowed(keelson.runsStatus({ id })))?.runs ?? [];
  const state = standing?.state ?? account.status;
  const { project, model, endUser, workflow, skills, macros = [], routes, usage } = account;
  const holds = new Map<string, OutputOf<"held">["status"] | undefined>();
  // A hold is for those who may answer it, and is not kept for ever.
  for (const id of account.calls.flatMap(({ hold }) => hold ?? []).slice(-100))
    holds.set(id, (await keelson.held({ id }).catch(() => undefined))?.status);
  const tokens = usage.inputTokens + usage.outputTokens;
  return {
    title: "A run",
    under: "/runs",
    project,
    body: (
      <>
        <div class="card">
          <Facts
            of={{
              State: <Tag is={state} />,
              Started: standing && (
                <>
                  <Time at={standing.startedAt} /> by <Ref id={standing.actor} />
                </>
              ),
              For: endUser,
              Workflow: workflow?.name,
              Model: [...new Set([model ?? [], routes].flat())].join(", "),
              Skills: skills?.join(", "),
              Macros:
                macros.length > 0 &&
                `${[...new Set(macros)].join(", ")}, for ${count(macros.length, "turn")}`,
              Tokens: tokens > 0 && tokens.toLocaleString("en-US"),
              Id: <code>{id}</code>,
            }}
          />
        </div>
        {["running", "waiting", "mediated", "paused"].includes(state) && (
          <div class="changes">
            {state === "paused" ? (
              <Act action="resume" id={id} tone="primary">
                Resume
              </Act>
            ) : (
              <Act action="pause" id={id}>
                Pause
              </Act>
            )}
            <Confirm action="cancel" id={id} label="Cancel the run">
              It cannot be taken up again.
            </Confirm>
          </div>
        )}
        <div class="columns">
          <Section title="Timeline">
            <Timeline {...account} holds={holds} />
          </Section>
          {account.calls.length > 0 && (
            <Section title="Where the calls' values came from">
              <ProvenanceGraph {...account} />
            </Section>
          )}
        </div>
      </>
    ),
  };
}

export const runPages: Pages = { "/runs": list, "/runs/:id": one };

const signalling =
  (method: "runsPause" | "runsResume" | "runsCancel", notice: string) =>
  async ({ keelson, field }: Visit) =>
    keelson[method]({ id: field("id") ?? "" }).then(() => ({ notice }));

export const runActions: Actions = {
  pause: signalling("runsPause", "Paused. It takes no further step until it is resumed."),
  resume: signalling("runsResume", "Resumed."),
  cancel: signalling("runsCancel", "Cancelled."),
};
