import {
  coreFault,
  createTextDecoder,
  MAX_NESTING,
  nestsTooDeep,
  parseJsonObject,
} from "@keelson/core-contracts";

const MIB = 1024 * 1024;
const MAX_MIB = 8;

/** A reader of a body gives nothing for one that nests too deep. */
const readObject = (text: string) => (nestsTooDeep(text) ? undefined : parseJsonObject(text));

export const readInput = async (request: Request, { maxMib = MAX_MIB, read = readObject } = {}) =>
  parseInput(await readBody(request, maxMib), read);

export const readText = async (request: Request) =>
  requireShallow(decodeUtf8(await readBody(request)));

/** Parses a body as a JSON object. An empty body counts as `{}`. */
export function parseInput(body: Buffer, read = readObject) {
  const text = decodeUtf8(body);
  const input = read(text.trim() || "{}");
  if (input) return input;
  requireShallow(text);
  throw coreFault("invalid_input", "The body must be a JSON object.");
}

function requireShallow(text: string): string {
  if (!nestsTooDeep(text)) return text;
  throw coreFault("invalid_input", `The body may nest at most ${MAX_NESTING} deep.`);
}

export async function readBody(request: Request, maxMib = MAX_MIB): Promise<Buffer> {
  const tooLarge = () => coreFault("input_too_large", `The body may be at most ${maxMib} MiB.`);
  const length = request.headers.get("content-length");
  if (Number(length) > maxMib * MIB) throw tooLarge();
  // HTTP ends the body at its stated length, so it can be read whole, which is far cheaper than a
  // stream.
  if (length !== null) return Buffer.from(await request.arrayBuffer());

  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would drop the connection before the refusal is sent.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > maxMib * MIB) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function decodeUtf8(bytes: Buffer): string {
  try {
    return createTextDecoder().decode(bytes);
  } catch (cause) {
    throw coreFault("invalid_input", "The body must be UTF-8 text.", { cause });
  }
}
