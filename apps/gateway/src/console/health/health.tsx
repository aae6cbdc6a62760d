import { toLocalDay } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import {
  type Actions,
  type ConsolePage,
  createIdAction,
  ignoreForbidden,
  type PageRequest,
  type Pages,
} from "../page.js";
import { ActionButton, Facts, IdLink, Meta, Section, Table, Tag, Time } from "../parts/parts.js";
import { Chart } from "./chart.js";

const DAYS = 14;

type StatusView = OutputOf<"status">;

async function renderCharts({ keelson, project }: PageRequest) {
  const days = Array.from({ length: DAYS }, (_, at) =>
    toLocalDay(new Date(Date.now() - (DAYS - 1 - at) * 86_400_000).toISOString()),
  );
  const span = { project, since: days[0] };
  const countByDay = async (type: string) =>
    new Map(
      (await keelson.eventsCount({ ...span, app: "keelson", type, by: "day" })).groups?.map(
        ({ value, count }) => [value, count],
      ),
    );
  const daily = (values: ReadonlyMap<string | null | undefined, number>) => {
    const points = days.map((day) => [day.slice(5), values.get(day) ?? 0] as const);
    return {
      points,
      headline: points.reduce((sum, [, value]) => sum + value, 0).toLocaleString("en-US"),
    };
  };

  const calls = await countByDay("checkpoint.call_judged");
  const holds = await countByDay("checkpoint.hold_opened");
  const { rows } = await keelson.usage({ ...span, by: ["day"] });
  const tokens = new Map(
    rows.map(({ day, inputTokens, outputTokens }) => [day, inputTokens + outputTokens]),
  );
  const receipts = (await ignoreForbidden(keelson.evals({ project })))?.receipts
    .toSorted((a, b) => a.time.localeCompare(b.time))
    .slice(-30);
  return (
    <div class="charts">
      <Chart title="Tool calls" {...daily(calls)}>
        None has been judged in these days.
      </Chart>
      <Chart title="Holds" {...daily(holds)}>
        Nothing has been held in this project in these days.
      </Chart>
      <Chart title="Tokens" {...daily(tokens)}>
        Point a client at this gateway, or start a run, and its tokens appear here.
      </Chart>
      {receipts && (
        <Chart
          title="Recall in each benchmark"
          top={100}
          headline={`${receipts.at(-1)?.recall}%`}
          points={receipts.map(({ time, recall }) => [toLocalDay(time).slice(5), recall])}
        >
          Measure recall on your own questions with <code>keelson eval</code>.
        </Chart>
      )}
    </div>
  );
}

function describeForecast(forecast: StatusView["forecasts"][number]): string {
  if (forecast.type === "placeholder") return forecast.reason;
  const { of, now, tomorrow, daysLeft, score } = forecast;
  const amount = (value: number) =>
    of === "disk" ? `${(value / 1e6).toFixed(1)} MB` : `${Math.round(value * 100)}%`;
  const end = daysLeft === undefined ? "" : `, and at its limit in ${daysLeft} days`;
  return `From ${amount(now)} to ${amount(tomorrow)} tomorrow${end}. It has been right ${score.right} of ${score.of} times.`;
}

const Findings = ({ findings }: StatusView) => (
  <>
    {findings.map(({ area, message, advice, evidence }) => (
      <article class="card">
        <h3>
          <Tag is="degraded" label={area} /> <bdi>{message}</bdi>
        </h3>
        <p>{advice}</p>
        <Meta>
          <span>Evidence</span>
          {evidence.examples.map((id) => (
            <IdLink id={id} />
          ))}
        </Meta>
      </article>
    ))}
    {findings.length === 0 && (
      <p class="muted">Nothing has gone wrong in the last day that Keelson can see.</p>
    )}
  </>
);

const Schedules = ({ schedules }: OutputOf<"scheduleList">) => (
  <Table
    heads={["Name", "Next", "Last", "Actions"]}
    rows={schedules.map(({ name, description, paused, nextAt, ranAt, note, error, builtIn }) => [
      <>
        <strong>{name}</strong>
        <div class="muted">
          <bdi>{description}</bdi>
        </div>
      </>,
      paused ? <Tag is="paused" /> : nextAt && <Time at={nextAt} />,
      <>
        <Time at={ranAt} /> {error && <Tag is="failed" />}
        <div class="muted">
          <bdi>{error ?? note}</bdi>
        </div>
      </>,
      <div class="buttons">
        {builtIn && (
          <ActionButton action="run-schedule" id={name}>
            Run now
          </ActionButton>
        )}
        <ActionButton action={paused ? "resume-schedule" : "pause-schedule"} id={name}>
          {paused ? "Resume" : "Pause"}
        </ActionButton>
      </div>,
    ])}
  />
);

async function renderHealthPage(request: PageRequest): Promise<ConsolePage> {
  const status = await ignoreForbidden(request.keelson.status());
  const schedules = await ignoreForbidden(request.keelson.scheduleList());
  return {
    title: "Health",
    navPath: "/health",
    body: (
      <>
        <Section title={`This project's last ${DAYS} days`}>{await renderCharts(request)}</Section>
        {status ? (
          <>
            <Section title="Findings">
              <Findings {...status} />
            </Section>
            <Section title="Readiness">
              <Table
                heads={["Subsystem", "State", "Detail"]}
                rows={status.subsystems.map(({ name, state, detail }) => [
                  name,
                  <Tag is={state} />,
                  <bdi>{detail}</bdi>,
                ])}
              />
            </Section>
            <Section title="Forecasts">
              <Table
                heads={["Of", "Type", "Outlook"]}
                rows={status.forecasts.map((one) => [
                  one.of.replace("_", " "),
                  <Tag is={one.type} />,
                  describeForecast(one),
                ])}
              />
            </Section>
            <Section title="Anatomy">
              <div class="card">
                <Facts
                  of={Object.fromEntries(
                    status.anatomy.map(({ part, members }) => [
                      part,
                      members.slice(0, 50).join(", "),
                    ]),
                  )}
                />
              </div>
            </Section>
          </>
        ) : (
          <p class="muted">Readiness, findings and schedules are for an owner.</p>
        )}
        {schedules && (
          <Section title="Schedules">
            <Schedules {...schedules} />
          </Section>
        )}
      </>
    ),
  };
}

export const healthPages: Pages = { "/health": renderHealthPage };

export const healthActions: Actions = {
  "run-schedule": async ({ keelson, field }) => ({
    notice: (await keelson.scheduleRun({ name: field("id") ?? "" })).note,
  }),
  "pause-schedule": createIdAction("Paused.", (keelson, name) => keelson.schedulePause({ name })),
  "resume-schedule": createIdAction("Resumed.", (keelson, name) =>
    keelson.scheduleResume({ name }),
  ),
};
