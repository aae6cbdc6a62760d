// The least that a proxy can do with hono and fetch.
import { serve } from "@hono/node-server";
import { Hono } from "hono";

const [port, upstream] = process.argv.slice(2);
const app = new Hono().post("/v1/*", async ({ req }) => {
  const headers = { "content-type": "application/json" };
  const answer = await fetch(upstream + req.path, {
    method: "POST",
    headers,
    body: await req.text(),
  });
  return new Response(answer.body, {
    status: answer.status,
    headers: { "content-type": answer.headers.get("content-type") },
  });
});
serve({ fetch: app.fetch, port: Number(port), hostname: "127.0.0.1" });
