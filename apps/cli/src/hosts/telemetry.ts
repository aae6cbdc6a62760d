import { getErrorMessage } from "@keelson/core-contracts";
import type { GatewayOptions } from "@keelson/gateway";
import { destination, pino, stdTimeFunctions } from "pino";

/** Log lines beyond this backlog are dropped, so that a slow reader of the log cannot stall the gateway. */
const MAX_UNWRITTEN_BYTES = 4 * 1024 * 1024;
const PROBES = ["/healthz", "/readyz", "/metrics"];

/** Logs JSON lines on stderr, and exports spans if the `OTEL_*` variables name a collector. */
export async function openTelemetry(level: string, version: string) {
  const log = pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    destination({ dest: 2, sync: false, maxLength: MAX_UNWRITTEN_BYTES }),
  );
  const { OTEL_EXPORTER_OTLP_ENDPOINT: all, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: traces } =
    process.env;
  const provider =
    all || traces ? (await import("./export-spans.js")).exportSpans(version) : undefined;
  const onError = (error: unknown) => log.error(getErrorMessage(error));

  const options: Pick<GatewayOptions, "tracer" | "onServed" | "onError"> = {
    tracer: provider?.getTracer("keelson", version),
    onServed: (served) =>
      log[served.status >= 500 ? "warn" : PROBES.includes(served.route) ? "debug" : "info"](
        served,
        "request",
      ),
    onError,
  };
  return { options, close: async () => provider?.shutdown().catch(onError) };
}
