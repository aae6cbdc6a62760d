import { openKeelson } from "./keelson.ts";

export const NOW = "2026-05-20T12:00:00.000Z";

export const MANIFEST = {
  schemas: [
    {
      type: "order.placed",
      schema: {
        type: "object",
        properties: {
          order: { type: "string" },
          total: { type: "number" },
          note: { type: "string" },
          items: { type: "array", items: { $ref: "#/$defs/item" } },
          card: { type: "object", properties: { number: { type: "integer" } } },
        },
        required: ["order"],
        $defs: { item: { properties: { sku: {} } } },
      },
      searchable: ["order", "total", "note", "items.sku"],
      redacted: ["card.number"],
    },
    { type: "order.cancelled", schema: { type: "object" } },
    {
      type: "deploy.failed",
      schema: { type: "object", properties: { reason: { type: "string" } } },
    },
  ],
};

let count = 0;
export const anEvent = (type, data, more = {}) => {
  count += 1;
  return { specversion: "1.0", id: `e${count}`, source: "app://shop", type, data, ...more };
};
export const placed = (order, data = {}, more = {}) =>
  anEvent("order.placed", { order, ...data }, more);
export const daysAgo = (days) => new Date(Date.parse(NOW) - days * 86_400_000).toISOString();

/** A store at a fixed time, with an app that has registered its schemas. */
export async function openShop(engine, config = {}) {
  const opened = await openKeelson(engine, { now: () => Date.parse(NOW), ...config });
  const shop = await opened.keyed({
    name: "shop",
    profile: "app",
    sensitivity: "private",
    userOrigin: "user",
  });
  await shop.appsRegister(MANIFEST);
  const add = async (...events) => (await shop.eventsAdd({ events })).events;
  const found = async (filter) =>
    (await opened.keelson.eventsSearch({ timeZone: "UTC", ...filter })).events;
  const orders = async (filter) => (await found(filter)).map(({ data }) => data.order);
  return { ...opened, shop, add, found, orders };
}
