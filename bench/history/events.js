import { textOf } from "../corpus.js";

const TYPES = ["order.placed", "order.placed", "order.shipped", "order.cancelled"];
const text = { type: "string" };

export const MANIFEST = {
  app: "shop",
  schemas: [...new Set(TYPES)].map((type) => ({
    type,
    schema: {
      type: "object",
      properties: { order: text, city: text, note: text, total: { type: "number" } },
      required: ["order", "total"],
    },
    searchable: ["order", "city", "note"],
  })),
};

export const timeAt = (index) => new Date(Date.UTC(2025, 0) + index * 1000).toISOString();

/** Made-up orders, a second apart, each with a note of six words. */
export const eventAt = (index) => ({
  specversion: "1.0",
  id: `e${index}`,
  source: "app://shop",
  type: TYPES[index % TYPES.length],
  time: timeAt(index),
  correlationid: `c${index >> 2}`,
  data: {
    order: `o${index}`,
    city: `city${index % 101}`,
    total: index % 997,
    note: textOf(index).split(" ").slice(0, 6).join(" "),
  },
});
