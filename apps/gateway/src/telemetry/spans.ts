import {
  defaultTextMapGetter,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import type { RequestObserver, Served } from "./observe.js";

/* OpenTelemetry's `gen_ai` attribute names are not stable yet, so only this module uses them. */

const propagator = new W3CTraceContextPropagator();

/**
 * Records a server span for each request, with a client span inside it for a call to a model.
 * Neither holds any message or argument.
 */
export const createSpanObserver =
  (tracer: Tracer): RequestObserver =>
  ({ requestId, method, route, status, ms, fault, keyId, run, model }, { traceparent }) => {
    const endTime = Date.now();
    const startTime = endTime - ms;
    const attributes = {
      "http.request.method": method,
      "http.route": route,
      "http.response.status_code": status,
      "keelson.request.id": requestId,
      "keelson.key.id": keyId,
      "keelson.fault": fault,
    };
    const span = tracer.startSpan(
      `${method} ${route}`,
      { kind: SpanKind.SERVER, startTime, attributes },
      propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter),
    );
    if (status >= 500) markFailed(span, fault ?? `${status}`);

    if (model) {
      const operation = model.api === "embeddings" ? "embeddings" : "chat";
      const options = {
        kind: SpanKind.CLIENT,
        startTime,
        attributes: toModelAttributes(operation, model, run),
      };
      const inner = tracer.startSpan(
        `${operation} ${model.name ?? ""}`.trim(),
        options,
        trace.setSpan(ROOT_CONTEXT, span),
      );
      if (model.outcome === "failed" || model.outcome === "broken")
        markFailed(inner, fault ?? (status >= 400 ? `${status}` : "_OTHER"));
      inner.end(endTime);
    }
    span.end(endTime);
  };

const markFailed = (span: Span, type: string) =>
  span.setStatus({ code: SpanStatusCode.ERROR }).setAttribute("error.type", type);

const toModelAttributes = (
  operation: string,
  model: NonNullable<Served["model"]>,
  run: string | undefined,
) => ({
  "gen_ai.operation.name": operation,
  "gen_ai.provider.name": model.api === "messages" ? "anthropic" : "openai",
  "gen_ai.request.model": model.name,
  "gen_ai.conversation.id": run,
  "gen_ai.usage.input_tokens": model.usage?.inputTokens,
  "gen_ai.usage.output_tokens": model.usage?.outputTokens,
  "gen_ai.usage.cache_read.input_tokens": model.usage?.cacheReadTokens,
  "gen_ai.usage.cache_write.input_tokens": model.usage?.cacheWriteTokens,
  "gen_ai.usage.reasoning.output_tokens": model.usage?.reasoningTokens,
  "keelson.usage.compaction.input_tokens": model.usage?.compactionInputTokens,
  "keelson.usage.compaction.output_tokens": model.usage?.compactionOutputTokens,
  "keelson.provider": model.provider,
  "keelson.outcome": model.outcome,
  "keelson.verdicts": [...model.verdicts],
});
