import { type Allowed, allows } from "@keelson/core-contracts";
import { AggregatorRegistry, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { RequestObserver, Served } from "./observe.js";

const TOKEN_PARTS = [
  ["cache_read", "cacheReadTokens"],
  ["cache_write", "cacheWriteTokens"],
  ["cache_write_1h", "cacheWrite1hTokens"],
  ["reasoning", "reasoningTokens"],
  ["compaction_input", "compactionInputTokens"],
  ["compaction_output", "compactionOutputTokens"],
] as const;

export interface Metrics {
  readonly observer: RequestObserver;
  /** Answers with the counts of the requests that could reach no project but these. */
  respond(projects: Allowed<string>): Promise<Response>;
}

/** Prometheus metrics. No label takes its value from a request, so a caller cannot multiply the series. */
export function createMetrics(): Metrics {
  const whole = createTally();
  const memory = new Gauge({
    name: "process_resident_memory_bytes",
    help: "Resident memory.",
    collect: (): void => memory.set(process.memoryUsage.rss()),
    registers: [whole.registry],
  });
  const byProjects = new Map<string, Tally & { projects: readonly string[] }>();

  async function sumTallies(open: readonly string[]) {
    const own = [...byProjects.values()].filter(({ projects }) =>
      projects.every((project) => allows(open, project)),
    );
    return AggregatorRegistry.aggregate(
      await Promise.all([createTally(), ...own].map(({ registry }) => registry.getMetricsAsJSON())),
    );
  }

  return {
    observer(served, { projects }) {
      whole.count(served);
      if (projects === "all" || projects.length === 0) return;
      const key = JSON.stringify(projects);
      const tally = byProjects.get(key) ?? { ...createTally(), projects };
      byProjects.set(key, tally);
      tally.count(served);
    },
    async respond(projects) {
      const registry = projects === "all" ? whole.registry : await sumTallies(projects);
      return new Response(await registry.metrics(), {
        headers: { "content-type": registry.contentType },
      });
    },
  };
}

interface Tally {
  readonly registry: Registry;
  count(served: Served): void;
}

function createTally(): Tally {
  const registry = new Registry();
  const registers = [registry];
  const counter = <Label extends string>(name: string, help: string, labelNames: Label[]) =>
    new Counter({ name: `keelson_${name}_total`, help, labelNames, registers });

  const requests = counter("http_requests", "Requests that have ended.", ["route", "status"]);
  const answers = counter("model_requests", "Requests to a model, by how they ended.", [
    "api",
    "provider",
    "outcome",
  ]);
  const tokens = counter("model_tokens", "Tokens, as the providers counted them.", [
    "provider",
    "direction",
  ]);
  const parts = counter("model_token_parts", "The parts of those tokens that are billed apart.", [
    "provider",
    "part",
  ]);
  const verdicts = counter("verdicts", "Tool calls that the model proxy judged.", ["verdict"]);
  const seconds = new Histogram({
    name: "keelson_http_request_duration_seconds",
    help: "To the end of the reply.",
    labelNames: ["route"],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300],
    registers,
  });

  const count: Tally["count"] = ({ route, status, ms, model }) => {
    requests.inc({ route, status });
    seconds.observe({ route }, ms / 1000);
    if (!model) return;
    const { api, provider = "none", outcome, usage } = model;
    answers.inc({ api, provider, outcome });
    tokens.inc({ provider, direction: "input" }, usage?.inputTokens ?? 0);
    tokens.inc({ provider, direction: "output" }, usage?.outputTokens ?? 0);
    for (const [part, kind] of TOKEN_PARTS)
      if (usage?.[kind]) parts.inc({ provider, part }, usage[kind]);
    for (const verdict of model.verdicts) verdicts.inc({ verdict });
  };
  return { registry, count };
}
