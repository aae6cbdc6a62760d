import { parseEventData } from "@keelson/answering";
import { coreFault, createTextDecoder } from "@keelson/core-contracts";
import { readBody } from "../guards/read-input.js";

const createInputFault = (message: string, cause?: unknown) =>
  coreFault("invalid_input", message, { cause });

/** The events of a request, in any of the three modes of CloudEvents' HTTP binding. */
export async function readCloudEvents(request: Request): Promise<unknown[]> {
  const contentType = request.headers.get("content-type") ?? undefined;
  const [, batch, format] =
    /^\s*application\/cloudevents(-batch)?([^;\s]*)/i.exec(contentType ?? "") ?? [];
  if (format !== undefined && format.toLowerCase() !== "+json")
    throw createInputFault("Of the event formats, only JSON is read.");
  const body = await readBody(request);
  if (format === undefined) return [parseBinaryEvent(request.headers, body, contentType)];

  const given = parseEventData(body);
  if (Array.isArray(given) === Boolean(batch)) return batch ? (given as unknown[]) : [given];
  throw createInputFault(
    "Send a list as application/cloudevents-batch+json, and one event as application/cloudevents+json.",
  );
}

function parseBinaryEvent(headers: Headers, body: Buffer, datacontenttype: string | undefined) {
  if (!headers.has("ce-specversion"))
    throw createInputFault(
      "Send the event as application/cloudevents+json, or its attributes as ce- headers, with ce-specversion.",
    );
  const attributes = [...headers].filter(([name]) => name.startsWith("ce-"));
  const [stray] = attributes.find(([name]) => /^ce-data(contenttype|_base64)?$/.test(name)) ?? [];
  if (stray)
    throw createInputFault(
      `${stray} is not allowed. The body is the data, and Content-Type its type.`,
    );
  return {
    ...Object.fromEntries(
      attributes.map(([name, value]) => [name.slice("ce-".length), decodeHeader(name, value)]),
    ),
    datacontenttype,
    data: parseEventData(body, datacontenttype),
  };
}

/** Removes a header value's quotes, and then percent-decodes it once. */
function decodeHeader(name: string, value: string): string {
  const unquoted = /^".*"$/s.test(value) ? value.slice(1, -1).replace(/\\(.)/gs, "$1") : value;
  const bytes = unquoted.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  try {
    return createTextDecoder().decode(Buffer.from(bytes, "latin1"));
  } catch (cause) {
    throw createInputFault(`${name} must be UTF-8, percent-encoded.`, cause);
  }
}
