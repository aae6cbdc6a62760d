import type { OutputOf } from "@keelson/runtime";
import type { Child } from "hono/jsx";
import { Objections } from "../parts/objections.js";
import { count, pretty, Quote, Ref, Tag, toneOf } from "../parts/parts.js";
import { ROOT } from "../visit.js";

type Account = OutputOf<"runsShow">;
type Call = Account["calls"][number];

/** Of a long run's calls, the first and the last so many. */
const AT_EACH_END = 100;
const MAX_RESULT = 5000;

export const verdictOf = ({ verdict }: Call) =>
  verdict ? { allow: "allowed", ask: "held", deny: "denied" }[verdict.verdict] : "call";

const Moment = ({ tone, title, children }: { tone: string; title: Child; children?: Child }) => (
  <li class={toneOf(tone)}>
    <h3>{title}</h3>
    {children}
  </li>
);

/** How each of a run's holds stands, as far as the reader may know. */
type Standings = ReadonlyMap<string, OutputOf<"held">["status"] | undefined>;

const ANSWERS: Readonly<Record<string, string>> = {
  approved: "Approved. It runs once, when its workflow goes on or its agent makes it again.",
  allowed: "Always allowed. It runs when its workflow goes on or its agent makes it again.",
  used: "Approved, and the approval has been used.",
  declined: "Declined.",
  expired: "It lapsed with no use.",
};

function CallMoment({ call, holds }: { call: Call; holds: Standings }) {
  const { tool, verdict, outcome, result, admission, observed, reused, hold } = call;
  const hasRun = outcome === "done" || outcome === "failed";
  const title = (
    <>
      <Tag is={verdictOf(call)} /> <code>{tool}</code>{" "}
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
    <Moment tone={outcome === "failed" ? outcome : verdictOf(call)} title={title}>
      <Quote text={pretty(call.arguments)} isCode />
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
                ? `${result.slice(0, MAX_RESULT)}\n… and ${count(result.length - MAX_RESULT, "more character")}`
                : result
            }
          />
        </details>
      )}
    </Moment>
  );
}

/** From the request, through each verdict, to the outcome. */
export function Timeline({
  task,
  workflow,
  recalled,
  calls,
  answer,
  error,
  report,
  holds,
}: Account & { holds: Standings }) {
  const skipped = calls.length - 2 * AT_EACH_END;
  const asked = workflow?.steps.filter(({ arguments: given }) => given === undefined) ?? [];
  return (
    <ol class="timeline">
      <Moment tone="agent" title="Request">
        <Quote
          text={task ?? (workflow ? `The workflow ${workflow.name}` : "No words of it are kept.")}
        />
      </Moment>
      {recalled.map(({ id, text, origin }) => (
        <Moment
          tone={origin}
          title={
            <>
              <Ref id={id}>Recalled</Ref> <Tag is={origin} />
            </>
          }
        >
          <Quote text={text} />
        </Moment>
      ))}
      {(skipped > 0 ? calls.slice(0, AT_EACH_END) : calls).map((call) => (
        <CallMoment call={call} holds={holds} />
      ))}
      {skipped > 0 && (
        <Moment tone="" title={`${count(skipped, "more call")}, which keelson runs show lists`} />
      )}
      {skipped > 0 &&
        calls.slice(-AT_EACH_END).map((call) => <CallMoment call={call} holds={holds} />)}
      {asked.slice(0, AT_EACH_END).map(({ step, outcome, detail }) => (
        <Moment
          tone={outcome}
          title={
            <>
              <Tag is={outcome} /> {step}
            </>
          }
        >
          {detail && <Quote text={detail} />}
        </Moment>
      ))}
      {answer && (
        <Moment tone="agent" title="Answer">
          <Quote text={answer} />
        </Moment>
      )}
      {error && (
        <Moment tone="failed" title="It stopped">
          <Quote text={error} />
        </Moment>
      )}
      <Moment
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
      </Moment>
    </ol>
  );
}
