import { coreFault, createTextDecoder, parseJsonObject } from "@keelson/core-contracts";

/** The body as a JSON object. No body at all stands for an empty one. */
export async function readInput(request: Request): Promise<object> {
  const bytes = await request.arrayBuffer();
  const input = parseJsonObject(decode(bytes).trim() || "{}");
  if (input) return input;
  throw coreFault("invalid_input", 'The body must be a JSON object, such as {"query": "deploys"}.');
}

function decode(bytes: ArrayBuffer): string {
  try {
    return createTextDecoder().decode(bytes);
  } catch (cause) {
    throw coreFault("invalid_input", "The body must be UTF-8 text.", { cause });
  }
}
