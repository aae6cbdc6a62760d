import {
  isBase64File,
  mapStrings,
  nestsTooDeep,
  parseJsonObject,
  toCanonicalJson,
} from "@keelson/core-contracts";

interface Part {
  readonly type: string;
  readonly text?: unknown;
  readonly resource?: {
    readonly text?: unknown;
    readonly blob?: unknown;
    readonly mimeType?: string;
  };
}

const isParts = (value: unknown): value is Part[] =>
  Array.isArray(value) &&
  value.every((part) =>
    /^((input_)?(text|image|audio|file)|image_url|resource|resource_link)$/.test(part?.type),
  );

/** All the text of a result, each part by itself so that its fields can be told apart. It knows MCP's form, and the providers' lists of parts. */
export function textsOf(result: unknown): string[] {
  if (typeof result === "string") return [result];
  if (result === undefined) return [""];
  const { content = result, structuredContent } = (result ?? {}) as {
    content?: unknown;
    structuredContent?: unknown;
  };
  const isMcp =
    isParts(content) &&
    (content === result
      ? content.length > 0
      : Object.keys(result ?? {}).every((name) =>
          /^(content|structuredContent|isError|_meta)$/.test(name),
        ));
  if (!isMcp) return [jsonOf(result)];

  const texts = content.map(textOf);
  // Servers give the same twice: as JSON, or as text that a field or two wrap.
  const isRepeated =
    Object.values(structuredContent ?? {}).every((value) => texts.includes(value)) ||
    texts.some(
      (text) =>
        !nestsTooDeep(text) &&
        toCanonicalJson(parseJsonObject(text)) === toCanonicalJson(structuredContent),
    );
  return isRepeated ? texts : [...texts, jsonOf(structuredContent)];
}

const jsonOf = (value: unknown) =>
  JSON.stringify(
    mapStrings(value, (text, field) => (isBase64File(text, field) ? "[binary data]" : text)),
  );

function textOf(part: Part): string {
  const { type, resource, text = resource?.text } = part;
  if (typeof text === "string") return text;
  if (type === "resource_link") return `[link] ${JSON.stringify(part)}`;
  const isEncodedText =
    typeof resource?.blob === "string" && /^text\/|json|xml|yaml/.test(resource.mimeType ?? "");
  return isEncodedText
    ? Buffer.from(String(resource?.blob), "base64").toString()
    : `[${type}: not text]`;
}
