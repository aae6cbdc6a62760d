import type { OutputOf } from "@keelson/runtime";
import type { Child } from "hono/jsx";
import { ROOT } from "../page.js";
import { Objections } from "../parts/objections.js";
import { formatCount, getTone, IdLink, indentJson, Quote, Tag } from "../parts/parts.js";

type RunReport = OutputOf<"runsShow">;
type ReportedCall = RunReport["calls"][number];

/** A long run shows this many calls from its start, and as many from its end. */
const AT_EACH_END = 100;
const MAX_RESULT = 5000;

export const describeVerdict = ({ verdict }: ReportedCall) =>
  verdict ? { allow: "allowed", ask: "held", deny: "denied" }[verdict.verdict] : "call";

interface EntryProps {
  readonly tone: string;
  readonly title: Child;
  /** Stored text to quote. */
  readonly text?: string;
  readonly children?: Child;
}

const TimelineEntry = ({ tone, title, text, children }: EntryProps) => (
  <li class={getTone(tone)}>
    <h3>{title}</h3>
    {text !== undefined && <Quote text={text} />}
    {children}
  </li>
);

/** The status of each of a run's holds, by id. Undefined where the reader cannot see the hold. */
type HoldStatuses = ReadonlyMap<string, OutputOf<"held">["status"] | undefined>;

const ANSWERS: Readonly<Record<string, string>> = {
  approved: "Approved. It runs once, when its workflow goes on or its agent makes it again.",
  allowed: "Always allowed. It runs when its workflow goes on or its agent makes it again.",
  used: "Approved, and the approval has been used.",
  declined: "Declined.",
  expired: "It lapsed with no use.",
};

function CallEntry({ call, holds }: { call: ReportedCall; holds: HoldStatuses }) {
  const { tool, verdict, outcome, result, admission, observed, reused, hold } = call;
  const hasRun = outcome === "done" || outcome === "failed";
  const title = (
    <>
      <Tag is={describeVerdict(call)} /> <code>{tool}</code>{" "}
      {["failed", "unknown"].includes(outcome) && <Tag is={outcome} />}
      {verdict?.reason === "person_approved" && <Tag is="approved" label="approved by a person" />}
      {observed && <Tag is="stale" label="only observed" />} {reused && <Tag is="reused" />}
      {admission && admission.outcome !== "accept" && (
        <Tag
          is="held"
          label={admission.outcome === "redact" ? "credentials redacted" : "result withheld"}
        />
      )}
    </>
  );
  return (
    <TimelineEntry tone={outcome === "failed" ? outcome : describeVerdict(call)} title={title}>
      <Quote text={indentJson(call.arguments)} isCode />
      <Objections verdict={verdict} />
      {hold && !hasRun && (
        <p class="meta">
          {ANSWERS[holds.get(hold) ?? ""] ?? <a href={ROOT}>Answer it in the inbox</a>}
        </p>
      )}
      {hasRun && result && (
        <details>
          <summary>Its result</summary>
          <Quote
            text={
              result.length > MAX_RESULT
                ? `${result.slice(0, MAX_RESULT)}\n… and ${formatCount(result.length - MAX_RESULT, "more character")}`
                : result
            }
          />
        </details>
      )}
    </TimelineEntry>
  );
}

/** Shows a run from its request, through each call's verdict, to its outcome. */
export function Timeline(run: RunReport & { holds: HoldStatuses }) {
  const { task, workflow, recalled, calls, answer, error, report, holds } = run;
  const skipped = calls.length - 2 * AT_EACH_END;
  const asked = workflow?.steps.filter(({ arguments: given }) => given === undefined) ?? [];
  return (
    <ol class="timeline">
      <TimelineEntry
        tone="agent"
        title="Request"
        text={task ?? (workflow ? `The workflow ${workflow.name}` : "No words of it are kept.")}
      />
      {recalled.map(({ id, text, origin }) => (
        <TimelineEntry
          tone={origin}
          title={
            <>
              <IdLink id={id}>Recalled</IdLink> <Tag is={origin} />
            </>
          }
          text={text}
        />
      ))}
      {(skipped > 0 ? calls.slice(0, AT_EACH_END) : calls).map((call) => (
        <CallEntry call={call} holds={holds} />
      ))}
      {skipped > 0 && (
        <TimelineEntry
          tone=""
          title={`${formatCount(skipped, "more call")}, which keelson runs show lists`}
        />
      )}
      {skipped > 0 &&
        calls.slice(-AT_EACH_END).map((call) => <CallEntry call={call} holds={holds} />)}
      {asked.slice(0, AT_EACH_END).map(({ step, outcome, detail }) => (
        <TimelineEntry
          tone={outcome}
          title={
            <>
              <Tag is={outcome} /> {step}
            </>
          }
          text={detail || undefined}
        />
      ))}
      {answer && <TimelineEntry tone="agent" title="Answer" text={answer} />}
      {error && <TimelineEntry tone="failed" title="It stopped" text={error} />}
      <TimelineEntry
        tone={report?.verified ? report.outcome : ""}
        title={
          report ? (
            <>
              Outcome <Tag is={report.outcome} />{" "}
              <Tag is={report.verified ? "verified" : "claimed"} />
            </>
          ) : (
            "No outcome has been reported"
          )
        }
      >
        {report?.verifier && (
          <p class="meta">
            <bdi>by {report.verifier}</bdi>
          </p>
        )}
        {report?.evidence && <Quote text={report.evidence} />}
      </TimelineEntry>
    </ol>
  );
}
