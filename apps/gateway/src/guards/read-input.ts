import {
  coreFault,
  createTextDecoder,
  MAX_NESTING,
  nestsTooDeep,
  parseJsonObject,
} from "@keelson/core-contracts";

const MIB = 1024 * 1024;
const MAX_MIB = 8;

export const readInput = async (
  request: Request,
  { maxMib = MAX_MIB, read = parseJsonObject } = {},
) => parseInput(await readBody(request, maxMib), read);

export const readText = async (request: Request) => decodeBody(await readBody(request));

/** Parses a body as a JSON object. An empty body counts as `{}`. */
export function parseInput(body: Buffer, read = parseJsonObject) {
  const input = read(decodeBody(body).trim() || "{}");
  if (input) return input;
  throw coreFault("invalid_input", "The body must be a JSON object.");
}

function decodeBody(body: Buffer): string {
  const text = decodeUtf8(body);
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
