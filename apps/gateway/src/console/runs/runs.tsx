import type { OutputOf } from "@keelson/runtime";
import {
  type Actions,
  type ConsolePage,
  createIdAction,
  ignoreForbidden,
  type PageRequest,
  type Pages,
} from "../page.js";
import {
  ActionButton,
  Confirm,
  Empty,
  Facts,
  formatCount,
  IdLink,
  NextPageLink,
  Section,
  Table,
  Tag,
  Time,
  truncate,
} from "../parts/parts.js";
import { ProvenanceGraph } from "./provenance-graph.js";
import { Timeline } from "./timeline.js";

async function renderRunList({ keelson, project, field }: PageRequest): Promise<ConsolePage> {
  const { runs, cursor } = await keelson.runsList({ project, limit: 25, cursor: field("cursor") });
  const rows = [];
  for (const { id, time, task, workflow, ref, model, entrance, endUser } of runs) {
    const state = (await ignoreForbidden(keelson.runsStatus({ id })))?.runs[0]?.state;
    rows.push([
      <IdLink id={id} text={truncate(task ?? workflow ?? ref ?? id, 90)} />,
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
    navPath: "/runs",
    body:
      runs.length > 0 ? (
        <>
          <Table heads={["Task", "State", "Through", "Started"]} rows={rows} />
          <NextPageLink path="/runs" cursor={cursor} />
        </>
      ) : (
        <Empty title="This project has no runs yet">
          Start one with <code>keelson run "…"</code>, or point an OpenAI or Anthropic client at
          this gateway.
        </Empty>
      ),
  };
}

async function renderRunPage({ keelson, id }: PageRequest): Promise<ConsolePage> {
  const account = await keelson.runsShow({ id });
  const [progress] = (await ignoreForbidden(keelson.runsStatus({ id })))?.runs ?? [];
  const state = progress?.state ?? account.status;
  const { project, model, endUser, workflow, skills, macros = [], routes, usage } = account;
  const holds = new Map<string, OutputOf<"held">["status"] | undefined>();
  // Reading a hold can fail: only those who may answer it can read it, and old holds are deleted.
  for (const id of account.calls.flatMap(({ hold }) => hold ?? []).slice(-100))
    holds.set(id, (await keelson.held({ id }).catch(() => undefined))?.status);
  const formatTokens = (...counts: (number | undefined)[]) => {
    const total = counts.reduce((sum: number, count = 0) => sum + count, 0);
    return total > 0 && total.toLocaleString("en-US");
  };
  return {
    title: "A run",
    navPath: "/runs",
    project,
    body: (
      <>
        <div class="card">
          <Facts
            of={{
              State: <Tag is={state} />,
              Started: progress && (
                <>
                  <Time at={progress.startedAt} /> by <IdLink id={progress.actor} />
                </>
              ),
              For: endUser,
              Workflow: workflow?.name,
              Model: [...new Set([model ?? [], routes].flat())].join(", "),
              Skills: skills?.join(", "),
              Macros:
                macros.length > 0 &&
                `${[...new Set(macros)].join(", ")}, for ${formatCount(macros.length, "turn")}`,
              Tokens: formatTokens(usage.inputTokens, usage.outputTokens),
              "Of those, read from cache": formatTokens(usage.cacheReadTokens),
              "Of those, written to cache": formatTokens(usage.cacheWriteTokens),
              "Of those, reasoning": formatTokens(usage.reasoningTokens),
              "Of those, compaction": formatTokens(
                usage.compactionInputTokens,
                usage.compactionOutputTokens,
              ),
              Id: <code>{id}</code>,
            }}
          />
        </div>
        {["running", "waiting", "mediated", "paused"].includes(state) && (
          <div class="changes">
            {state === "paused" ? (
              <ActionButton action="resume" id={id} tone="primary">
                Resume
              </ActionButton>
            ) : (
              <ActionButton action="pause" id={id}>
                Pause
              </ActionButton>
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

export const runPages: Pages = { "/runs": renderRunList, "/runs/:id": renderRunPage };

export const runActions: Actions = {
  pause: createIdAction("Paused. It takes no further step until it is resumed.", (keelson, id) =>
    keelson.runsPause({ id }),
  ),
  resume: createIdAction("Resumed.", (keelson, id) => keelson.runsResume({ id })),
  cancel: createIdAction("Cancelled.", (keelson, id) => keelson.runsCancel({ id })),
};
