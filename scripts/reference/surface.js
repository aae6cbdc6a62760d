import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { createGateway } from "../../apps/gateway/dist/index.js";
import { ConfigFile } from "../../packages/runtime/dist/config/config-file.js";
import { operations, toJsonSchema } from "../../packages/runtime/dist/index.js";
import { buildPolicyJsonSchema } from "../../packages/safety/dist/index.js";
import { root } from "../setup/run.js";
import { published } from "../setup/workspace.js";
import { bin, commands } from "./commands.js";
import { fieldsOf } from "./fields.js";
import { methodOf } from "./operations.js";

const TAKEN = { depth: 6, withChoices: true };
const GIVEN = { depth: 2, withChoices: false };

/**
 * Everything that a program can reach, one line each. The lines that a release's user docs show are
 * promises. The others may change freely, and are listed so that no removal goes unseen.
 * @param {import("../../packages/runtime/dist/index.js").Keelson} keelson
 * @param {string} home An empty folder.
 */
export async function surfaceOf(keelson, home) {
  const lines = [
    ...published().flatMap(exportsOf),
    ...commands().flatMap(({ name, operands, flags }) => [
      `command ${[name, ...operands].join(" ")}`,
      ...flags.map((flag) => `command ${name} ${flag.flags.replace(/<.*?(\.{3})?>/, "VALUE$1")}`),
    ]),
    ...toolsIn(home),
    ...(await routesOf(keelson)),
    ...operations.flatMap((operation) => {
      const method = `operation ${methodOf(operation.name)}`;
      return [
        method,
        ...under(`${method} takes`, toJsonSchema(operation, "input"), TAKEN),
        ...under(`${method} gives`, toJsonSchema(operation, "output"), GIVEN),
      ];
    }),
    ...keelson.stores.journal.events.map(({ type }) => `event ${type}`),
    ...under(
      "config.yaml",
      z.toJSONSchema(ConfigFile, { io: "input", unrepresentable: "any" }),
      TAKEN,
    ),
    ...under("policy.yaml", buildPolicyJsonSchema(), TAKEN),
  ];
  return [...new Set(lines)].sort();
}

/**
 * @param {string} heading
 * @param {object} schema
 * @param {typeof TAKEN} options
 */
const under = (heading, schema, options) =>
  fieldsOf(schema, options).map((field) => `${heading} ${field}`);

/** @param {ReturnType<typeof published>[number]} library An index only names what other files declare. */
function exportsOf({ folder, manifest: { name, exports } }) {
  if (!exports) return [];
  return [
    ...readIndex(join(root, folder, exports["."].types)).map((one) => `export ${name} ${one}`),
    ...Object.keys(exports)
      .filter((path) => path !== ".")
      .map((path) => `export ${name}${path.slice(1)}`),
  ];
}

/**
 * The names that an index exports, each as `NAME` or `type NAME`. A zod schema that shares its name
 * with its type gives both, so a type's line stays when its schema is exported too.
 * @param {string} path The index's declaration file.
 */
function readIndex(path) {
  const statement = /^export (type )?\{([^}]*)\}\s*from "(.*)";/gm;
  const index = readFileSync(path, "utf8").replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "");
  const rest = index.replace(statement, "").trim();
  if (rest) throw new Error(`${path} must export by name, and has: ${rest}`);

  return [...index.matchAll(statement)].flatMap(([, allTypes, list = "", from = ""]) => {
    const source = join(dirname(path), from.replace(/\.js$/, ".d.ts"));
    const declarations = existsSync(source) ? readFileSync(source, "utf8") : "";
    const specifiers = list.matchAll(/(type\s+)?(\w+)(?:\s+as\s+(\w+))?/g);
    return [...specifiers].flatMap(([, isType, declared, name = declared]) => {
      if (allTypes || isType) return [`type ${name}`];
      const hasType = new RegExp(`^export (type|interface) ${declared}\\b`, "m").test(declarations);
      return hasType ? [`${name}`, `type ${name}`] : [`${name}`];
    });
  });
}

/** @param {string} home */
function toolsIn(home) {
  const env = { ...process.env, KEELSON_HOME: home, KEELSON_DATABASE_URL: undefined };
  /** @param {string[]} args */
  const keelson = (args, more = {}, input = "") =>
    execFileSync(process.execPath, [bin, ...args], {
      env: { ...env, ...more },
      input,
      stdio: "pipe",
    })
      .toString()
      .trim();
  keelson(["policy", "init", "--from", "support"]);
  const KEELSON_KEY = keelson(["key", "create", "all", "--profile", "owner"]);
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  /** @type {{ name: string, inputSchema: object }[]} */
  const tools = JSON.parse(keelson(["mcp"], { KEELSON_KEY }, `${request}\n`)).result.tools;
  return tools.flatMap(({ name, inputSchema }) => {
    const operation = operations.find(({ tool }) => tool === name);
    return operation
      ? `tool ${name} is ${methodOf(operation.name)}`
      : under(`tool ${name} takes`, inputSchema, TAKEN);
  });
}

/** @param {import("../../packages/runtime/dist/index.js").Keelson} keelson */
async function routesOf(keelson) {
  const gateway = createGateway(keelson, { version: "", onError: console.error });
  const response = await gateway(new Request("http://localhost/openapi.json"));
  const { paths, components } = JSON.parse(await response.text());
  return [
    ...Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `route ${path} ${method.toUpperCase()}`),
    ),
    ...Object.keys(components.parameters).map((name) => `header ${name}`),
  ];
}
