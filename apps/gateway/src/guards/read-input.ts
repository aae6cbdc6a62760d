import {
  coreFault,
  createTextDecoder,
  MAX_NESTING,
  nestsTooDeep,
  parseJsonObject,
} from "@keelson/core-contracts";

const MIB = 1024 * 1024;

/** The body as a JSON object. No body at all stands for an empty one. */
export async function readInput(request: Request, { maxMib = 8, read = parseJsonObject } = {}) {
  const text = decode(await readBody(request, maxMib)).trim() || "{}";
  if (nestsTooDeep(text))
    throw coreFault("invalid_input", `The body may nest at most ${MAX_NESTING} deep.`);
  const input = read(text);
  if (input) return input;
  throw coreFault("invalid_input", "The body must be a JSON object.");
}

async function readBody({ headers, body }: Request, maxMib: number): Promise<Buffer> {
  const tooLarge = () => coreFault("input_too_large", `The body may be at most ${maxMib} MiB.`);
  if (Number(headers.get("content-length")) > maxMib * MIB) throw tooLarge();

  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would drop the connection before the refusal is sent.
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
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
