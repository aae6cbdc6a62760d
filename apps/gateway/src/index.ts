export { createGateway, type Gateway, type GatewayOptions } from "./gateway.js";
export { type Listening, listen } from "./listen.js";
