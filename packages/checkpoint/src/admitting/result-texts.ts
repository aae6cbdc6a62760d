import {
  isBase64File,
  mapStrings,
  nestsTooDeep,
  parseJsonObject,
  toCanonicalJson,
} from "@keelson/core-contracts";

interface ResultPart {
  readonly type: string;
  readonly text?: unknown;
  readonly resource?: {
    readonly text?: unknown;
    readonly blob?: unknown;
    readonly mimeType?: string;
  };
}

const isPartList = (value: unknown): value is ResultPart[] =>
  Array.isArray(value) &&
  value.every((part) =>
    /^((input_)?(text|image|audio|file)|image_url|resource|resource_link)$/.test(part?.type),
  );

/**
 * Extracts a result's text part by part, so that each part's fields can be told apart. Reads MCP's and
 * providers' forms.
 */
export function extractResultTexts(result: unknown): string[] {
  if (typeof result === "string") return [result];
  if (result === undefined) return [""];
  const { content = result, structuredContent } = (result ?? {}) as {
    content?: unknown;
    structuredContent?: unknown;
  };
  const isMcp =
    isPartList(content) &&
    (content === result
      ? content.length > 0
      : Object.keys(result ?? {}).every((name) =>
          /^(content|structuredContent|isError|_meta)$/.test(name),
        ));
  if (!isMcp) return [toReadableJson(result)];

  const texts = content.map(readPartText);
  // Servers often repeat `structuredContent` in `content`, either as JSON or as its fields' text.
  const isRepeated =
    Object.values(structuredContent ?? {}).every((value) => texts.includes(value)) ||
    texts.some(
      (text) =>
        !nestsTooDeep(text) &&
        toCanonicalJson(parseJsonObject(text)) === toCanonicalJson(structuredContent),
    );
  return isRepeated ? texts : [...texts, toReadableJson(structuredContent)];
}

const toReadableJson = (value: unknown) =>
  JSON.stringify(
    mapStrings(value, (text, field) => (isBase64File(text, field) ? "[binary data]" : text)),
  );

function readPartText(part: ResultPart): string {
  const { type, resource, text = resource?.text } = part;
  if (typeof text === "string") return text;
  if (type === "resource_link") return `[link] ${JSON.stringify(part)}`;
  const isEncodedText =
    typeof resource?.blob === "string" && /^text\/|json|xml|yaml/.test(resource.mimeType ?? "");
  return isEncodedText
    ? Buffer.from(String(resource?.blob), "base64").toString()
    : `[${type}: not text]`;
}
