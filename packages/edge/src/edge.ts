import { randomUUID } from "node:crypto";
import {
  AppId,
  type BackgroundTask,
  coreFault,
  messageOf,
  parse,
  repeat,
} from "@keelson/core-contracts/internal";
import { type Forwarded, forward } from "./forward.js";
import { post, type Remote } from "./gateway.js";
import { openSpool } from "./spool.js";

export interface EdgeOptions extends Remote {
  /** Where events wait. */
  readonly folder: string;
  /** The app that this node reports as, and is addressed by. */
  readonly app: string;
  readonly project?: string;
}

export interface EdgeRequest {
  readonly id: string;
  readonly time: string;
  readonly action: string;
  readonly input?: unknown;
}

/** What it returns is the request's result, and what it throws its failure. */
export type Handler = (request: EdgeRequest, signal?: AbortSignal) => unknown;

export interface Edge {
  /** Resolves with the event's id once it is on disk. It needs no network. */
  emit(
    type: string,
    data?: unknown,
    attributes?: Readonly<Record<string, string | number | boolean | undefined>>,
  ): Promise<string>;
  /** Sends all that is waiting. It throws, and keeps the rest, if the gateway is away or refuses the key. */
  forward(signal?: AbortSignal): Promise<Forwarded>;
  /** Forwards, and then handles each request for this node at most once. */
  pickUp(handle: Handler, signal?: AbortSignal): Promise<{ handled: number; refused: string[] }>;
  /** Does both again and again, and waits longer while the gateway is away. */
  start(options?: {
    onRequest?: Handler;
    onError?: (error: unknown) => void;
    everyMs?: number;
  }): BackgroundTask;
  status(): Promise<{ waiting: number; refused: number }>;
  /** Puts the refused events back, for after their schema has been registered. */
  retry(): Promise<number>;
}

const MAX_DATA_BYTES = 256 * 1024;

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

  async function carryOut(request: EdgeRequest, handle: Handler, signal?: AbortSignal) {
    const report = (outcome: string, result: unknown) =>
      emit(
        "core.edge.result",
        { outcome, result },
        { id: `result-${request.id}`, causationid: request.id },
      );
    // It may have taken effect, so it is not done again.
    if (!(await spool.begin(request.id)))
      return report("unknown", "The node stopped while it was at this.");
    let result: unknown;
    try {
      result = await handle(request, signal);
    } catch (error) {
      return report("failed", messageOf(error).slice(0, 2000));
    }
    // It has taken effect, whether or not its result can be told.
    return report("done", result).catch((error) =>
      report("done", `The result was not kept: ${messageOf(error).slice(0, 2000)}`),
    );
  }

  const edge: Edge = {
    emit,
    retry: spool.retry,
    forward: (signal) => forward(spool, options, signal),
    status: async () => ({
      waiting: (await spool.waiting()).length,
      refused: (await spool.refused()).length,
    }),

    async pickUp(handle, signal) {
      // A result that is still in the spool must arrive first, or its request would seem to be waiting.
      const before = await edge.forward(signal);
      const { requests } = await post<{ requests: EdgeRequest[] }>(
        options,
        "edge/waiting",
        JSON.stringify({ node: app, project }),
        signal,
      );
      await spool.keepBegun(requests.map(({ id }) => id));
      for (const request of requests) {
        signal?.throwIfAborted();
        await carryOut(request, handle, signal);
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
