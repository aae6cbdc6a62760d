// Starts everything that holds a timer, a socket or a process, closes, and does nothing to force an exit.
import { createKeelson, definePolicy, scriptedEngine } from "@keelson/runtime";

const [database, server] = process.argv.slice(2);
let followed;
const following = new Promise((resolve) => {
  followed = resolve;
});

const keelson = await createKeelson({
  database,
  mcpServers: { files: JSON.parse(server) },
  policy: definePolicy({ version: 1, tools: { list_allowed_directories: { effect: "read" } } }),
  model: scriptedEngine([
    { calls: [{ name: "list_allowed_directories", arguments: {} }] },
    { text: "Done." },
  ]),
  followers: [{ name: "watcher", handle: async () => followed() }],
});
const { calls } = await keelson.run({ task: "Look around." });
await following;
await keelson.verify();

console.log(JSON.stringify({ outcome: calls[0].outcome, ...(await keelson.close()) }));
