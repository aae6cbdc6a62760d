#!/usr/bin/env node
import { existsSync } from "node:fs";

const bundle = new URL("../dist/main.js", import.meta.url);
if (existsSync(bundle)) {
  await import(bundle.href);
} else {
  console.error("keelson: This checkout is not built. Run `npm run build` in it.");
  process.exitCode = 69;
}
