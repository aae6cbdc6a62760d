import { coreFault, parse, pause } from "@keelson/core-contracts";
import type { Keelson } from "@keelson/runtime";
import type { Handler } from "hono";
import type { Env } from "../env.js";
import { gatewayFault } from "../faults.js";
import type { GatewayOptions } from "../gateway.js";
import { createLimiter } from "../guards/rate-limit.js";
import { inputIn, readBody } from "../guards/read-input.js";
import { isSayable } from "../problem.js";
import { press } from "./approvals.js";
import { runCommand } from "./commands.js";
import { DISCORD_API, deliver } from "./deliver.js";
import {
  COMMAND,
  EPHEMERAL,
  Interaction,
  NO_EMBEDS,
  PING,
  RESPONSE,
  type Request,
} from "./interaction.js";
import { messageFor, type Reply } from "./message.js";
import { requireSignature } from "./signature.js";

/** Discord gives up after three seconds, the way there and back included. */
const PROMPT_MS = 2000;
const REQUESTS_PER_MINUTE = 60;

/** Discord's interactions endpoint, for one channel. The signature stands in for a key. */
export function discordEndpoint(keelson: Keelson, options: GatewayOptions): Handler<Env> {
  const { version, project, cutOff, onError, now = Date.now, discordApi = DISCORD_API } = options;
  const secondsToWait = createLimiter(REQUESTS_PER_MINUTE, now);

  async function replyTo(channel: string, request: Request): Promise<Reply> {
    const user = request.member?.user ?? request.user;
    if (!user) throw coreFault("invalid_input", "The interaction names no user.");
    const seconds = secondsToWait(`${channel} ${user.id}`);
    if (seconds > 0)
      throw gatewayFault("rate_limited", `That is too many. Try again in ${seconds} s.`);

    const { id: requestId, locale: language } = request;
    const person = {
      identifier: user.id,
      name: user.global_name ?? user.username,
      language,
      requestId,
    };
    const caller = await keelson.authenticate({ channel, person });
    const methods = keelson.as({ ...caller, workplace: { project, excluded: false } });
    return request.type === COMMAND
      ? runCommand(methods, request.data, cutOff)
      : press(methods, request.data.custom_id);
  }

  /** To any other status Discord says only that the application did not respond. */
  function asReply(error: unknown): Reply {
    if (isSayable(error)) return { lines: [error.message] };
    onError(error);
    return { lines: ["Something went wrong. The gateway's log says what."] };
  }

  return async (context) => {
    const { raw } = context.req;
    const name = context.req.param("channel") ?? "";
    const { publicKey, status } = (await keelson.host.access.channel(name)) ?? {};
    if (!publicKey || status === "revoked")
      throw gatewayFault(
        "route_not_found",
        "No Discord channel has that name. See: keelson channel list",
      );
    const body = await readBody(raw, 1);
    requireSignature(raw.headers, body, publicKey, now());
    const interaction = parse(Interaction, inputIn(body));
    // Answered while it is pending too, so that the address can be saved before anyone is let in.
    if (interaction.type === PING) return context.json({ type: RESPONSE.pong });

    const message = replyTo(name, interaction).catch(asReply).then(messageFor);
    const answered = new AbortController();
    const prompt = await Promise.race([message, pause(PROMPT_MS, answered.signal)]);
    answered.abort();
    if (prompt)
      return context.json({
        type: RESPONSE.message,
        data: { ...prompt, flags: EPHEMERAL | NO_EMBEDS },
      });

    const delivered = message.then((late) =>
      deliver({ api: discordApi, version }, interaction, { ...late, flags: NO_EMBEDS }),
    );
    context.set("ended", delivered.catch(onError));
    return context.json({ type: RESPONSE.deferredMessage, data: { flags: EPHEMERAL } });
  };
}
