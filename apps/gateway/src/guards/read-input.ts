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
) => inputIn(await readBody(request, maxMib), read);

export const readText = async (request: Request) => textIn(await readBody(request));

/** A body as a JSON object. No body at all stands for an empty one. */
export function inputIn(body: Buffer, read = parseJsonObject) {
  const input = read(textIn(body).trim() || "{}");
  if (input) return input;
  throw coreFault("invalid_input", "The body must be a JSON object.");
}

function textIn(body: Buffer): string {
  const text = decode(body);
  if (!nestsTooDeep(text)) return text;
  throw coreFault("invalid_input", `The body may nest at most ${MAX_NESTING} deep.`);
}

export async function readBody(request: Request, maxMib = MAX_MIB): Promise<Buffer> {
  const tooLarge = () => coreFault("input_too_large", `The body may be at most ${maxMib} MiB.`);
  const length = request.headers.get("content-length");
  if (Number(length) > maxMib * MIB) throw tooLarge();
  // HTTP ends the body at its stated length, and a stream costs far more to set up.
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

function decode(bytes: Buffer): string {
  try {
    return createTextDecoder().decode(bytes);
  } catch (cause) {
    throw coreFault("invalid_input", "The body must be UTF-8 text.", { cause });
  }
}
