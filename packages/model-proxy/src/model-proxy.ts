import { text } from "node:stream/consumers";
import {
  coreFault,
  highestSensitivity,
  parseJsonObject,
  requirePermission,
  requireScope,
} from "@keelson/core-contracts";
import { estimateRequestTokens, parseUsage, resolveModel, writeJson } from "@keelson/inference";
import { createCommitGroup } from "@keelson/runs";
import { z } from "zod";
import { narrowCaller, readEndUser } from "./identity/end-user.js";
import { openNamedRun } from "./identity/identify-run.js";
import { listModels } from "./list-models.js";
import type { Protocol } from "./protocols/protocol.js";
import { openExchange, proxyRequest } from "./proxy-request.js";
import { openRecorder } from "./record-request.js";
import type { ModelProxyDeps, ProxyRequest, ProxyResponse } from "./request.js";
import { passThrough, readModelName } from "./request.js";
import { startUpstreamRequest } from "./upstream-request.js";

/** Stands between a client's own agent loop and its model. Each method needs the `runs:start` permission. */
export interface ModelProxy {
  /** Forwards a request for the model's next turn, and removes from the reply each call that may not run. */
  converse(protocol: Protocol, request: ProxyRequest): Promise<ProxyResponse>;
  /** Forwards a request for embeddings. Only its usage is journaled. */
  embed(request: ProxyRequest): Promise<ProxyResponse>;
  /** Anthropic's estimate for a request, whose results are admitted first. */
  countTokens(protocol: Protocol, request: ProxyRequest): Promise<ProxyResponse>;
  /** The models of every provider that speaks the client's protocol, or the one with this id. */
  listModels(request: ProxyRequest, id?: string): Promise<ProxyResponse>;
}

/** Builds the proxy on stores that are open already. Migrate `modelProxyPart` first. */
export function createModelProxy(given: ModelProxyDeps): ModelProxy {
  const deps = { commitGroup: createCommitGroup(given), ...given };

  function authorise(request: ProxyRequest): ProxyRequest {
    requirePermission(request.caller, "runs:start");
    requireScope(request.caller, request.project, "internal");
    return request;
  }

  /** No provider is paid while what was answered before can be neither written nor kept. */
  async function admit(request: ProxyRequest) {
    authorise(request);
    await deps.spool?.requireRoom();
    return request;
  }

  return {
    converse: async (protocol, request) => proxyRequest(deps, protocol, await admit(request)),
    embed: async (request) => embed(deps, await admit(request)),
    countTokens: async (protocol, request) => countTokens(deps, protocol, authorise(request)),
    listModels: async (request, id) => listModels(deps, authorise(request), id),
  };
}

async function countTokens(deps: ModelProxyDeps, protocol: Protocol, request: ProxyRequest) {
  const { body, query = "", headers = {}, signal } = request;
  const { sensitivity } = await openExchange(deps, protocol, request, { isDryRun: true });
  const need = { api: protocol.name, model: readModelName(body), sensitivity, tokens: 0 };
  const answer = await deps.providers.send(await deps.providers.plan(need), (provider) => ({
    path: `${protocol.path}/count_tokens${query}`,
    body: writeJson({ ...body, model: resolveModel(provider, need) }),
    headers,
    signal,
  }));
  return passThrough(answer);
}

const Embedded = z.object({ usage: z.object({ prompt_tokens: z.int() }) });

async function embed(deps: ModelProxyDeps, request: ProxyRequest): Promise<ProxyResponse> {
  const { body, query = "", headers = {}, signal, sensitivity: asked = "internal" } = request;
  if (body.input === undefined) throw coreFault("invalid_input", "input is required.");

  // Each level of sensitivity has its own run, since no text carries over from one request to the next.
  const identity =
    request.conversation === undefined
      ? await openNamedRun(
          deps,
          { ...request, caller: narrowCaller(request, readEndUser(request)) },
          `embeddings-${asked}`,
        )
      : await openNamedRun(deps, request, request.conversation);
  const sensitivity = highestSensitivity(identity.sensitivity, asked);
  const recorder = await openRecorder(deps, identity, { sensitivity, keepsText: false });
  const json = writeJson(body);
  const need = {
    api: "embeddings",
    model: readModelName(body),
    tokens: estimateRequestTokens(json),
  } as const;
  const upstream = await startUpstreamRequest(
    deps,
    { request: { ...request, caller: identity.caller }, identity, sensitivity, recorder },
    need,
  );
  try {
    const answer = await upstream.send(() => ({
      path: `embeddings${query}`,
      body: json,
      headers,
      signal,
    }));
    if (answer.status >= 300) return await passThrough(answer);
    const reply = await text(answer.body);
    const inputTokens = Embedded.safeParse(parseJsonObject(reply)).data?.usage.prompt_tokens;
    await upstream.finish({
      outcome: "answered",
      usage: parseUsage({ inputTokens, outputTokens: 0 }),
    });
    return { status: 200, headers: answer.headers, run: recorder.run.id, text: reply };
  } finally {
    await upstream.abort();
  }
}
