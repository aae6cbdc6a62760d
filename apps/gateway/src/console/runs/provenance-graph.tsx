import { mapStrings, parseJsonObject } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { listObjections, type Source } from "@keelson/safety";
import { getTone, truncate } from "../parts/parts.js";
import { describeVerdict } from "./timeline.js";

type RunReport = OutputOf<"runsShow">;

interface GraphNode {
  readonly label: string;
  readonly detail: string;
  readonly tone: string;
  /** The text from which later calls could have taken a value, and that text's origin. */
  readonly text: string;
  readonly origin: string;
  readonly id?: string;
}

interface GraphEdge {
  readonly from: number;
  readonly to: number;
  /** The checkpoint traced a value along this edge, and stopped the call because of it. */
  readonly isTraced: boolean;
}

const MAX_CALLS = 30;
const MIN_VALUE = 4;
const [WIDTH, BOX, HEIGHT, ROW] = [360, 250, 44, 58];

function buildGraph({ task, recalled, calls }: RunReport) {
  const nodes: GraphNode[] = [];
  const edges: GraphEdge[] = [];
  const link = (from: number, to: number, isTraced: boolean) => {
    if (from >= 0 && !edges.some((edge) => edge.from === from && edge.to === to))
      edges.push({ from, to, isTraced });
  };
  if (task)
    nodes.push({ label: "Request", detail: task, tone: "agent", text: task, origin: "agent" });
  const place = (label: string, { origin, quote }: Source) =>
    nodes.push({
      label,
      detail: quote?.match ?? `origin: ${origin}`,
      tone: origin,
      text: "",
      origin,
    }) - 1;
  const drawn = calls.slice(0, MAX_CALLS);
  const sourcesOf = ({ verdict }: RunReport["calls"][number]) =>
    (verdict ? listObjections(verdict) : []).flatMap(({ source }) => source ?? []);
  // Text that an earlier run read is drawn above the memory that was made from it.
  const earlierOf = new Map<string | undefined, number>();
  for (const { id, earlier } of drawn.flatMap(sourcesOf))
    if (earlier && !earlierOf.has(id))
      earlierOf.set(id, place(`${earlier.tool ?? earlier.kind}, in an earlier run`, earlier));
  for (const { id, text, origin } of recalled)
    nodes.push({ label: `Memory, ${origin}`, detail: text, tone: origin, text, origin, id });

  for (const call of drawn) {
    const traced = sourcesOf(call).map((source) => {
      const { id, kind, origin, tool, earlier } = source;
      const known = nodes.findLastIndex((node) =>
        kind === "memory" ? node.id === id : node.id === tool && node.text !== "",
      );
      const from = known >= 0 ? known : place(`${tool ?? kind}, ${origin}`, source);
      if (earlier) link(earlierOf.get(id) ?? -1, from, true);
      return from;
    });
    const to = nodes.length;
    for (const from of traced) link(from, to, true);
    mapStrings(parseJsonObject(call.arguments), (value) => {
      if (value.length >= MIN_VALUE)
        link(
          nodes.findIndex(({ text }) => text.includes(value)),
          to,
          false,
        );
      return value;
    });
    const text = call.outcome === "done" ? (call.result ?? "") : "";
    nodes.push({
      label: `${call.tool}, ${describeVerdict(call)}`,
      detail: call.arguments,
      tone: describeVerdict(call),
      text,
      origin: "external",
      id: call.tool,
    });
  }
  return { nodes, edges };
}

/** Draws the run from top to bottom, with an arc to each call from the text in which its values first appeared. */
export function ProvenanceGraph(account: RunReport) {
  const { nodes, edges } = buildGraph(account);
  const middleOf = (at: number) => at * ROW + HEIGHT / 2 + 1;
  const told = edges.map(
    ({ from, to }) => `${nodes[to]?.label} has a value from ${nodes[from]?.label}.`,
  );
  return (
    <figure class="card graph">
      <svg
        viewBox={`0 0 ${WIDTH} ${nodes.length * ROW - 10}`}
        role="img"
        aria-label={told.join(" ") || "No call has a value from an earlier text."}
      >
        {edges.map(({ from, to, isTraced }) => {
          const [start, end] = [middleOf(from) + 6, middleOf(to) - 6];
          const reach = BOX + Math.min(30 + 26 * Math.abs(to - from), 1.3 * (WIDTH - BOX - 4));
          return (
            <g class={isTraced ? "edge traced" : "edge"}>
              <path
                d={`M${BOX + 1} ${start} C${reach} ${start} ${reach} ${end} ${BOX + 9} ${end}`}
              />
              <polygon points={`${BOX + 2},${end} ${BOX + 10},${end - 4} ${BOX + 10},${end + 4}`} />
            </g>
          );
        })}
        {nodes.map(({ label, detail, tone }, at) => (
          <g class={`node ${getTone(tone)}`} transform={`translate(1 ${at * ROW + 1})`}>
            <rect width={BOX} height={HEIGHT} rx="7" />
            <text x="10" y="18" class="label">
              {truncate(label, 32)}
            </text>
            <text x="10" y="35">
              {truncate(detail, 33)}
            </text>
          </g>
        ))}
      </svg>
      <figcaption class="muted">
        A red arc is one that the checkpoint traced, and stopped a call for. A grey one only shows
        where the same words first stood.
        {account.calls.length > MAX_CALLS && ` The first ${MAX_CALLS} calls are drawn.`}
      </figcaption>
    </figure>
  );
}
