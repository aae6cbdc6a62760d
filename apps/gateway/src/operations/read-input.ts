import { coreFault, createTextDecoder, parseJsonObject } from "@keelson/core-contracts";

const MAX_BODY_BYTES = 8 * 1024 * 1024;

/** The body as a JSON object. No body at all stands for an empty one. */
export async function readInput(request: Request): Promise<object> {
  const input = parseJsonObject(decode(await readBody(request)).trim() || "{}");
  if (input) return input;
  throw coreFault("invalid_input", 'The body must be a JSON object, such as {"query": "deploys"}.');
}

async function readBody({ headers, body }: Request): Promise<Buffer> {
  const tooLarge = () => coreFault("input_too_large", "The body may be at most 8 MiB.");
  if (Number(headers.get("content-length")) > MAX_BODY_BYTES) throw tooLarge();

  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would drop the connection before the refusal is sent.
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw tooLarge();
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
