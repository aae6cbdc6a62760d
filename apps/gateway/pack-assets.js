// The console's files become one module, so that they go wherever the gateway is bundled.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const files = readdirSync("assets").map((name) => [name, readFileSync(`assets/${name}`, "utf8")]);
writeFileSync(
  "dist/assets.js",
  `export const assets = ${JSON.stringify(Object.fromEntries(files))};\n`,
);
