import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { RequestObserver } from "./observe.js";

/** Prometheus metrics. No label takes its value from a request, so a caller cannot multiply the series. */
export function createMetrics(): { observer: RequestObserver; respond(): Promise<Response> } {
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
  const verdicts = counter("verdicts", "Tool calls that the model proxy judged.", ["verdict"]);
  const seconds = new Histogram({
    name: "keelson_http_request_duration_seconds",
    help: "To the end of the reply.",
    labelNames: ["route"],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300],
    registers,
  });
  const memory = new Gauge({
    name: "process_resident_memory_bytes",
    help: "Resident memory.",
    collect: (): void => memory.set(process.memoryUsage.rss()),
    registers,
  });

  const observer: RequestObserver = ({ route, status, ms, model }) => {
    requests.inc({ route, status });
    seconds.observe({ route }, ms / 1000);
    if (!model) return;
    const { api, provider = "none", outcome, usage } = model;
    answers.inc({ api, provider, outcome });
    tokens.inc({ provider, direction: "input" }, Math.max(usage?.inputTokens ?? 0, 0));
    tokens.inc({ provider, direction: "output" }, Math.max(usage?.outputTokens ?? 0, 0));
    for (const verdict of model.verdicts) verdicts.inc({ verdict });
  };
  return {
    observer,
    respond: async () =>
      new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } }),
  };
}
