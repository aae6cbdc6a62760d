import { randomUUID } from "node:crypto";
import {
  AppId,
  type BackgroundTask,
  coreFault,
  getErrorMessage,
  parse,
  repeat,
} from "@keelson/core-contracts";
import { callGateway, type GatewayAccess } from "./call-gateway.js";
import { type Forwarded, forwardEvents } from "./forward.js";
import { openSpool } from "./spool.js";

/** What `openEdge` takes. */
export interface EdgeOptions extends GatewayAccess {
  /** The folder in which events wait to be forwarded. */
  readonly folder: string;
  /** The app that this node reports as, and is addressed by. */
  readonly app: string;
  readonly project?: string;
}

/** A request that was left at the gateway for this node. */
export interface EdgeRequest {
  readonly id: string;
  readonly time: string;
  readonly action: string;
  readonly input?: unknown;
}

/** Carries out a request. Its return value is reported as the result, and anything that it throws as a failure. */
export type Handler = (request: EdgeRequest, signal?: AbortSignal) => unknown;

/** An edge node: a spool of events on disk, and its connection to a gateway. */
export interface Edge {
  /** Resolves with the event's id once it is on disk. It needs no network. */
  emit(
    type: string,
    data?: unknown,
    attributes?: Readonly<Record<string, string | number | boolean | undefined>>,
  ): Promise<string>;
  /** Sends all waiting events. If the gateway is down or refuses the key, it throws and keeps the unsent events. */
  forward(signal?: AbortSignal): Promise<Forwarded>;
  /** Forwards, and then handles each request for this node at most once. */
  pickUp(handle: Handler, signal?: AbortSignal): Promise<{ handled: number; refused: string[] }>;
  /**
   * Forwards repeatedly in the background, and picks up requests if `onRequest` is given. It backs
   * off while the gateway is down.
   */
  start(options?: {
    onRequest?: Handler;
    onError?: (error: unknown) => void;
    everyMs?: number;
  }): BackgroundTask;
  status(): Promise<{ waiting: number; refused: number }>;
  /**
   * Puts the refused events back in the queue, for example once their schema is registered. Returns
   * how many there were.
   */
  retry(): Promise<number>;
}

const MAX_DATA_BYTES = 256 * 1024;

/** Opens a node's spool, and creates its folder if that is missing. It does not contact the gateway. */
export async function openEdge({ folder, project, ...options }: EdgeOptions): Promise<Edge> {
  const app = parse(AppId, options.app, "app");
  const spool = await openSpool(folder);

  const emit: Edge["emit"] = async (type, data, attributes) => {
    if (Buffer.byteLength(JSON.stringify(data) ?? "") > MAX_DATA_BYTES)
      throw coreFault("input_too_large", "data may be at most 256 KiB.");
    const { id = randomUUID(), time = new Date().toISOString(), ...others } = attributes ?? {};
    await spool.add(
      JSON.stringify({
        specversion: "1.0",
        project,
        ...others,
        id: `${id}`,
        source: `app://${app}`,
        type,
        time,
        data,
      }),
    );
    return `${id}`;
  };

  async function handleRequest(request: EdgeRequest, handle: Handler, signal?: AbortSignal) {
    const report = (outcome: string, result: unknown) =>
      emit(
        "core.edge.result",
        { outcome, result },
        { id: `result-${request.id}`, causationid: request.id },
      );
    // A request that was begun before may have taken effect, so it is not run again.
    if (!(await spool.markBegun(request.id)))
      return report("unknown", "The node stopped while it was at this.");
    let result: unknown;
    try {
      result = await handle(request, signal);
    } catch (error) {
      return report("failed", getErrorMessage(error).slice(0, 2000));
    }
    // The request has taken effect, so it is reported as done even if its result cannot be stored.
    return report("done", result).catch((error) =>
      report("done", `The result was not kept: ${getErrorMessage(error).slice(0, 2000)}`),
    );
  }

  const edge: Edge = {
    emit,
    retry: spool.retry,
    forward: (signal) => forwardEvents(spool, options, signal),
    status: async () => ({
      waiting: (await spool.listWaiting()).length,
      refused: (await spool.listRefused()).length,
    }),

    async pickUp(handle, signal) {
      // A result that is still in the spool must arrive first, or its request would seem to be waiting.
      const before = await edge.forward(signal);
      const { requests } = await callGateway<{ requests: EdgeRequest[] }>(
        options,
        "edge/waiting",
        JSON.stringify({ node: app, project }),
        signal,
      );
      await spool.forgetBegunExcept(requests.map(({ id }) => id));
      for (const request of requests) {
        signal?.throwIfAborted();
        await handleRequest(request, handle, signal);
      }
      const after = await edge.forward(signal);
      return { handled: requests.length, refused: [...before.refused, ...after.refused] };
    },

    start({ onRequest, onError = () => {}, everyMs = 1000 } = {}) {
      return repeat(
        async (signal) => {
          const { refused } = await (onRequest
            ? edge.pickUp(onRequest, signal)
            : edge.forward(signal));
          for (const reason of refused)
            onError(coreFault("invalid_input", `An event was set aside. ${reason}`));
        },
        { pauseMs: everyMs, onError },
      );
    },
  };
  return edge;
}
