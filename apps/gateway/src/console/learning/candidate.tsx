import type { OutputOf } from "@keelson/runtime";
import { escapeInvisible } from "@keelson/safety";
import { ActionButton, Confirm, Facts, formatCount, IdLink, Tag } from "../parts/parts.js";

type CandidateView = OutputOf<"promotionShow">;

const STAGES = ["verification", "testing", "shadow", "approval", "share", "production"];

/** The stages on the way to production, with those that the candidate has reached marked. */
export function Stages({ stage, history }: CandidateView) {
  const reached = (one: string) => history.some((move) => move.stage === one);
  const shown = STAGES.includes(stage) ? STAGES : [...STAGES.filter(reached), stage];
  return (
    <ol class="stages" aria-label="Stages">
      {shown.map((one) => (
        <li
          class={STAGES.includes(one) ? (reached(one) ? "reached" : undefined) : "ended"}
          aria-current={one === stage ? "step" : undefined}
        >
          {one.replace("_", " ")}
        </li>
      ))}
    </ol>
  );
}

/** Draws a canary's confidence bounds against the threshold that both bounds must clear. */
export function Canary(props: NonNullable<CandidateView["canary"]> & { isWatch?: boolean }) {
  const { result, candidate, control, lower, upper, needed, isWatch } = props;
  if (candidate.total === 0)
    return (
      <p class="muted">
        {isWatch ? "It is watched for a regression. " : ""}No verified run has used it at this stage
        yet.
      </p>
    );
  if (isWatch)
    return (
      <p>
        It is watched for a regression: {candidate.good} of its latest{" "}
        {formatCount(candidate.total, "run")} went well.
      </p>
    );
  const at = (value: number) => 4 + 292 * (control ? (value + 1) / 2 : value);
  const percent = (value: number) => `${Math.round(value * 100)}${control ? " points" : "%"}`;
  return (
    <div class="canary">
      <p>
        <Tag is={result} /> {candidate.good} of {formatCount(candidate.total, "run")} went well
        {control && `, against ${control.good} of ${control.total} without it`}.
      </p>
      <svg viewBox="0 0 300 20" aria-hidden="true">
        <rect class="track" x="4" y="8" width="292" height="4" rx="2" />
        <rect
          class={result}
          x={at(lower)}
          y="5"
          width={Math.max(at(upper) - at(lower), 3)}
          height="10"
          rx="5"
        />
        <rect class="bar" x={at(needed) - 1} y="0" width="2" height="20" />
      </svg>
      <p class="muted">
        {control ? "The difference" : "Its share"} is between {percent(lower)} and {percent(upper)}.
        The bar is {percent(needed)}.
      </p>
    </div>
  );
}

function describeEvidence({ says }: CandidateView["evidence"][number]) {
  if (says.type === "verification") return says.detail;
  if (says.type === "rollback")
    return `To ${says.live === "none" ? "how things are without it" : says.live}`;
  if (says.type === "measurement")
    return `${says.metric}: ${says.before} before, ${says.after} after (${formatCount(says.samples, "case")}, ${says.basis})`;
  return (
    <>
      Proposed by <IdLink id={says.proposer} />
      {says.sources.slice(0, 3).map((id, at) => (
        <>
          {at === 0 ? ", from " : ", "}
          <IdLink id={id} />
        </>
      ))}
    </>
  );
}

export function Evidence({ change, evidence, history, kind }: CandidateView) {
  const shadow = history.findLast(({ stage }) => stage === "approval")?.canary;
  const classOf = (line: string) =>
    kind === "macro" ? undefined : { "+": "added", "-": "removed" }[line.charAt(0)];
  const named = evidence.map((one) => [
    one.says.type.replace(/^./, (first) => first.toUpperCase()),
    describeEvidence(one),
  ]);
  return (
    <>
      <pre class="quote code diff">
        {change.split("\n").map((line) => (
          <span class={classOf(line)}>{`${escapeInvisible(line)}\n`}</span>
        ))}
      </pre>
      <Facts of={{ ...Object.fromEntries(named), Shadow: shadow && <Canary {...shadow} /> }} />
    </>
  );
}

export function Decisions({ id, stage }: CandidateView) {
  return (
    <div class="changes">
      {stage === "approval" && (
        <ActionButton action="promote" id={id} tone="primary">
          Try on a share of runs
        </ActionButton>
      )}
      {STAGES.slice(0, 4).includes(stage) && (
        <ActionButton action="decline-candidate" id={id}>
          Decline
        </ActionButton>
      )}
      {STAGES.slice(4).includes(stage) && (
        <Confirm action="roll-back" id={id} label="Roll back">
          Runs go without it from now on. To return, it has to be promoted again.
        </Confirm>
      )}
    </div>
  );
}
