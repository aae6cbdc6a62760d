import { once } from "node:events";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { parseEventData } from "@keelson/answering";
import { coreFault } from "@keelson/core-contracts";
import { type Edge, type Handler, openEdge } from "@keelson/edge";
import { openHome } from "@keelson/runtime";
import { type Command, Option } from "commander";
import spawn from "cross-spawn";
import { ensureFamily } from "../operations/add-operations.js";
import { GROUPS } from "../operations/presentation.js";
import { readEnvKey } from "../read-env-key.js";
import { formatCounts } from "../terminal/layout.js";
import { printResult } from "../terminal/print.js";
import { readStdin } from "../terminal/read-stdin.js";
import { warn } from "../terminal/report.js";

/** Enough for the largest data that an event may have, even as indented JSON. */
const MAX_STDIN_MIB = 8;
const MAX_RESULT_CHARACTERS = 50_000;

interface EdgeFlags {
  readonly app?: string;
  readonly url?: string;
  readonly project?: string;
}

/** Adds the `edge` commands. They open no database, since a node has only its spool and a gateway's URL. */
export function addEdge(program: Command, signal: AbortSignal): void {
  const family = ensureFamily(program, "edge", GROUPS.history);
  const command = (name: string, description: string) =>
    family
      .command(name)
      .description(description)
      .addOption(
        new Option("--app <id>", "the app that this node reports as")
          .env("KEELSON_APP")
          .makeOptionMandatory(),
      )
      .option("--project <name>", "in place of the gateway's");
  const remote = (name: string, description: string) =>
    command(name, `${description} Its key is in KEELSON_KEY.`).addOption(
      new Option("--url <url>", "the gateway's").env("KEELSON_URL").makeOptionMandatory(),
    );
  const tell = (value: object, line: string) => printResult(program, value, line);

  command("emit", "Put an event in the spool, with no network.")
    .argument("<type>")
    .argument("[data]", "JSON, or - to read it from stdin")
    .option("--id <id>", "with one, a repeat is stored once")
    .option("--session <id>", "its sessionid")
    .option("--schema-version <n>", "its schemaversion")
    .action(
      async (type: string, data: string | undefined, flags: EdgeFlags & Record<string, string>) => {
        const json = data === "-" ? await readStdin(MAX_STDIN_MIB) : Buffer.from(data ?? "");
        const attributes = {
          id: flags.id,
          sessionid: flags.session,
          schemaversion: flags.schemaVersion,
        };
        const id = await (await openNodeEdge(flags)).emit(type, parseEventData(json), attributes);
        tell({ id }, id);
      },
    );

  remote("forward", "Send the spool's events to the gateway, and end.")
    .option("--retry", "also those that it refused before")
    .action(async (flags: EdgeFlags & { retry?: boolean }) => {
      const edge = await openNodeEdge(flags);
      if (flags.retry) await edge.retry();
      const { sent, refused } = await edge.forward(signal);
      for (const reason of refused)
        warn(coreFault("invalid_input", `An event was set aside. ${reason}`));
      tell({ sent, refused }, `Sent ${formatCounts({ events: sent })}.`);
      process.exitCode = refused.length > 0 ? 1 : 0;
    });

  remote("run", "Keep forwarding, and pick up this node's requests.")
    .argument("[handler...]", "a program that reads a request as JSON, and prints its result")
    .action(async (handler: string[], flags: EdgeFlags) => {
      const edge = await openNodeEdge(flags);
      if (!readEnvKey()) throw coreFault("invalid_input", "Set KEELSON_KEY to the node's key.");
      const task = edge.start({
        onRequest: handler.length > 0 ? createProgramHandler(handler) : undefined,
        onError: warn,
      });
      if (!signal.aborted) await once(signal, "abort");
      await task.stop();
    });

  command("status", "Count the events that wait in the spool, and those that were refused.").action(
    async (flags: EdgeFlags) => {
      const { waiting, refused } = await (await openNodeEdge(flags)).status();
      tell(
        { waiting, refused },
        `${waiting} waiting, ${refused} refused, in ${await getSpoolFolder(flags)}.`,
      );
    },
  );
}

const getSpoolFolder = async ({ app = "" }: EdgeFlags) =>
  join(await openHome(process.env), "spool", app);

const openNodeEdge = async ({ app = "", url, project }: EdgeFlags): Promise<Edge> =>
  openEdge({ app, url, project, folder: await getSpoolFolder({ app }), key: readEnvKey() });

/**
 * Runs a program for each request, with the request as JSON on stdin. No shell is involved, and the
 * program does not get the node's key.
 */
const createProgramHandler =
  ([program = "", ...args]: readonly string[]): Handler =>
  async (request, signal) => {
    const { KEELSON_KEY: _, ...env } = process.env;
    const child = spawn(program, args, { env, signal, stdio: ["pipe", "pipe", "inherit"] });
    // A program that exits without reading its input has not failed.
    child.stdin?.on("error", () => {}).end(`${JSON.stringify(request)}\n`);
    const [[code], output] = await Promise.all([
      once(child, "close"),
      child.stdout ? readOutputHead(child.stdout) : "",
    ]);
    if (code !== 0) throw new Error(`${program} ended with ${code}. ${output}`);
    return output;
  };

/** Returns the start of a program's output. The rest is read and dropped, or the program would block on a full pipe. */
async function readOutputHead(output: Readable): Promise<string> {
  let [kept, isCut] = ["", false];
  for await (const piece of output.setEncoding("utf8")) {
    const text: string = `${kept}${piece}`.trimStart();
    kept = text.slice(0, MAX_RESULT_CHARACTERS);
    isCut ||= text.slice(MAX_RESULT_CHARACTERS).trim() !== "";
  }
  return isCut ? `${kept}\n[The output is cut here, at 50,000 characters.]` : kept.trimEnd();
}
