import { generateKeyPairSync, sign } from "node:crypto";

/** Plays Discord's part: an application's key pair, and requests signed with it. */
export function discordApp() {
  const pair = generateKeyPairSync("ed25519");
  const { x } = pair.publicKey.export({ format: "jwk" });
  let id = 1000;

  function signed(interaction, time = Date.now()) {
    const body = typeof interaction === "string" ? interaction : JSON.stringify(interaction);
    const timestamp = `${Math.floor(time / 1000)}`;
    const signature = sign(null, Buffer.from(timestamp + body), pair.privateKey).toString("hex");
    const headers = { "x-signature-ed25519": signature, "x-signature-timestamp": timestamp };
    return { method: "POST", headers, body };
  }
  const from = (user, type, data) => ({
    type,
    data,
    id: `${++id}`,
    application_id: "77",
    token: `token-${id}`,
    locale: "pt-BR",
    member: { user: { username: "someone", global_name: null, ...user }, roles: [] },
  });

  return {
    publicKey: Buffer.from(x, "base64url").toString("hex"),
    signed,
    command: (user, name, options = {}) =>
      from(user, 2, {
        name,
        options: Object.entries(options).map(([name, value]) => ({ type: 3, name, value })),
      }),
    press: (user, { custom_id }) => from(user, 3, { custom_id, component_type: 2 }),
  };
}
