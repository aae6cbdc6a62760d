import { createKeelson } from "@keelson/runtime";
import { onTestFinished } from "vitest";

export async function openKeelson(engine, config = {}) {
  const keelson = await createKeelson({
    database: await engine.open(),
    background: false,
    ...config,
  });
  onTestFinished(() => keelson.close());

  const keyed = async (fields) => {
    const { key } = await keelson.keyCreate({ name: "holder", ...fields });
    return keelson.as(await keelson.authenticate(key));
  };
  return { keelson, keyed };
}

export const textsOf = async (methods, query, fields = {}) =>
  (await methods.recall({ query, ...fields })).results.map(({ text }) => text);

export const aMessage = (id, content, fields = {}) => {
  return { id, session: "s1", role: "user", time: "2026-05-08T13:56:00Z", content, ...fields };
};

export const aRun = (id, result) => ({
  id,
  success: true,
  messages: [
    { role: "system", content: "Be brief." },
    { role: "user", content: [{ type: "text", text: "What is the weather?" }] },
    {
      role: "assistant",
      content: null,
      tool_calls: ["Oslo", "Bergen"].map((city) => {
        return {
          id: city,
          type: "function",
          function: { name: "weather", arguments: `{"city":"${city}"}` },
        };
      }),
    },
    { role: "tool", tool_call_id: "Oslo", content: result },
    { role: "assistant", content: "Take a coat." },
  ],
});

export const redact = (methods, selection) =>
  methods.redact({ reason: "Private.", confirm: true, ...selection });

/** A clock that a test moves, and that never gives one instant twice. */
export function clockAt(iso) {
  let time = Date.parse(iso);
  return {
    now: () => ++time,
    set(next) {
      time = Date.parse(next);
    },
  };
}

/** Opens four runtimes on one store, each with a connection of its own, to race them. */
export async function openRivals(engine, config) {
  const place = await engine.place();
  const runtimes = [];
  onTestFinished(() => Promise.all(runtimes.map((one) => one.close())));
  for (let count = 0; count < 4; count += 1)
    runtimes.push(
      await createKeelson({ database: await engine.connect(place), background: false, ...config }),
    );
  return runtimes;
}
