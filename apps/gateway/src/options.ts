import type { Tracer } from "@opentelemetry/api";
import type { Served } from "./telemetry/observe.js";

/** The settings of `createGateway`. */
export interface GatewayOptions {
  /** The version that the gateway reports in its OpenAPI document, and to MCP and A2A clients. */
  readonly version: string;
  /** The project for requests that name none, in place of `default`. */
  readonly project?: string;
  /**
   * The host names that clients may use, beside loopback's. If a list is given, even an empty one,
   * any IP address is accepted too.
   */
  readonly hosts?: readonly string[];
  /** The rate limit for each key. 60,000 by default. */
  readonly requestsPerMinute?: number;
  /** Once this aborts, `/readyz` answers 503, so that a load balancer sends no more requests. */
  readonly stopping?: AbortSignal;
  /** Once this aborts, each stream under way ends with an error. */
  readonly cutOff?: AbortSignal;
  /** The base URL for deferred answers to Discord, in place of Discord's own API. */
  readonly discordApi?: string;
  /** Records an OpenTelemetry span for each request, under its `traceparent`. */
  readonly tracer?: Tracer;
  /** Called once for each request, after its response has ended. */
  readonly onServed?: (served: Served) => void;
  /** Receives the failures whose details are kept from clients. */
  readonly onError: (error: unknown) => void;
  readonly now?: () => number;
}
