import { coreFault, parse, pause } from "@keelson/core-contracts";
import type { Keelson } from "@keelson/runtime";
import type { Handler } from "hono";
import type { GatewayEnv } from "../env.js";
import { gatewayFault } from "../faults.js";
import { createLimiter } from "../guards/rate-limit.js";
import { parseInput, readBody } from "../guards/read-input.js";
import type { GatewayOptions } from "../options.js";
import { isClientSafe } from "../problem.js";
import { handleButton } from "./approvals.js";
import { runSlashCommand } from "./commands.js";
import { DISCORD_API, deliverLateReply } from "./deliver.js";
import {
  COMMAND,
  EPHEMERAL,
  Interaction,
  NO_EMBEDS,
  PING,
  RESPONSE,
  type UserInteraction,
} from "./interaction.js";
import { type DiscordReply, toDiscordMessage } from "./message.js";
import { requireSignature } from "./signature.js";

/** An answer that takes longer is deferred, because Discord waits only three seconds, network time included. */
const PROMPT_MS = 2000;
const REQUESTS_PER_MINUTE = 60;

/** Discord's interactions endpoint, for one channel. The signature stands in for a key. */
export function createDiscordEndpoint(
  keelson: Keelson,
  options: GatewayOptions,
): Handler<GatewayEnv> {
  const { version, project, cutOff, onError, now = Date.now, discordApi = DISCORD_API } = options;
  const secondsToWait = createLimiter(REQUESTS_PER_MINUTE, now);

  async function answerInteraction(
    channel: string,
    request: UserInteraction,
  ): Promise<DiscordReply> {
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
    const methods = keelson.as(await keelson.host.identify({ channel, person }, { project }));
    return request.type === COMMAND
      ? runSlashCommand(methods, request.data, cutOff)
      : handleButton(methods, request.data.custom_id);
  }

  /**
   * An error is sent as an ordinary reply. For an error status, Discord says only that the
   * application did not respond.
   */
  function toErrorReply(error: unknown): DiscordReply {
    if (isClientSafe(error)) return { lines: [error.message] };
    onError(error);
    return { lines: ["Something went wrong. The gateway's log says what."] };
  }

  return async (context) => {
    const { raw } = context.req;
    const name = context.req.param("channel") ?? "";
    const { publicKey, status } = (await keelson.host.access.loadChannel(name)) ?? {};
    if (!publicKey || status === "revoked")
      throw gatewayFault(
        "route_not_found",
        "No Discord channel has that name. See: keelson channel list",
      );
    const body = await readBody(raw, 1);
    requireSignature(raw.headers, body, publicKey, now());
    const interaction = parse(Interaction, parseInput(body));
    // A pending channel answers pings too, so that its URL can be saved in Discord before anyone is let in.
    if (interaction.type === PING) return context.json({ type: RESPONSE.pong });

    const message = answerInteraction(name, interaction).catch(toErrorReply).then(toDiscordMessage);
    const answered = new AbortController();
    const prompt = await Promise.race([message, pause(PROMPT_MS, answered.signal)]);
    answered.abort();
    if (prompt)
      return context.json({
        type: RESPONSE.message,
        data: { ...prompt, flags: EPHEMERAL | NO_EMBEDS },
      });

    const delivered = message.then((late) =>
      deliverLateReply({ api: discordApi, version }, interaction, { ...late, flags: NO_EMBEDS }),
    );
    context.set("ended", delivered.catch(onError));
    return context.json({ type: RESPONSE.deferredMessage, data: { flags: EPHEMERAL } });
  };
}
