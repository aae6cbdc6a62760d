export { createGateway, type Gateway, type GatewayOptions } from "./gateway.js";
export { type Listening, type ListenOptions, listen } from "./listen.js";
export type { Served } from "./telemetry/observe.js";
