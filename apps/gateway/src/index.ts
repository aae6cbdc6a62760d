// Build the HTTP handler, and serve it on a port.

// Register the slash commands with Discord.
export { listDiscordCommands } from "./discord/commands.js";
export { createGateway, type Gateway } from "./gateway.js";
export { type Listening, type ListenOptions, listen } from "./listen.js";
export type { GatewayOptions } from "./options.js";
// Log each request.
export type { Served } from "./telemetry/observe.js";
