import { isBase64File, MAX_NESTING } from "@keelson/core-contracts";

/* Reads a message's content as OpenAI, Anthropic and the Vercel AI SDK give it: text, or a list of blocks. */

/** Text in a message that its speaker did not write, such as a document or the result of a provider's own tool. */
export interface ForeignText {
  readonly text: string;
  /** The model has read more than this, such as a PDF or an encrypted page. */
  readonly isIncomplete: boolean;
}

type Block = Readonly<Record<string, unknown>>;

const TEXT_BLOCK = /^(input_|output_)?text$/;

/** The model's own thoughts and calls, pictures and sound, and results, which are admitted apart. A block of any other type is foreign. */
const NOT_FOREIGN =
  /^((input_)?(image|audio)|image_url|(redacted_)?thinking|reasoning|refusal|(\w+_)?tool_use|tool_result|tool-(?!result$).*|dynamic-tool|step-start|mcp_approval_\w+)$/;

/** Fields that hold no foreign text: a block's bookkeeping, and what the model itself asked for. */
const SKIPPED_FIELD =
  /^(type|status|state|(\w+_)?id|toolCallId|toolName|name|server_label|cache_control|media_?type|encrypted_index|arguments|input|code|query|queries|provider(Options|Metadata))$/i;

/** The ids that OpenAI gives to its web search, file search, code interpreter and MCP calls. */
const FETCHED_ITEM = /^(ws|fs|ci|mcp)_/;

const FILE_FIELD = /^(data|file_data|file_url|url)$/;
const FILE_BLOCK = /^(document|(input_)?file)$/;
const TEXT_MEDIA = /^text\/|json|xml|yaml|csv/;

const isBlock = (value: unknown): value is Block => typeof value === "object" && value !== null;

/** Whether a block of a message, or an item of a reply, holds text that its speaker did not write. */
export function isForeignBlock(block: unknown): boolean {
  if (!isBlock(block)) return false;
  const type = `${block.type}`;
  if (TEXT_BLOCK.test(type)) return listCitations(block).length > 0;
  if (type === "item_reference") return FETCHED_ITEM.test(`${block.id}`);
  if (/^image|^audio/.test(`${block.mediaType}`)) return false;
  return !NOT_FOREIGN.test(type) || (block.providerExecuted === true && "output" in block);
}

const listCitations = ({ citations, annotations }: Block) =>
  [citations, annotations].flatMap((list) => (Array.isArray(list) ? list : []));

/** The speaker's own text blocks, and the foreign text beside them. */
export function readContent(content: unknown): { texts: string[]; foreign: ForeignText[] } {
  if (typeof content === "string") return { texts: [content], foreign: [] };
  const blocks = (Array.isArray(content) ? content : []).filter(isBlock);
  return {
    texts: blocks.flatMap(({ type, text }) =>
      TEXT_BLOCK.test(`${type}`) && typeof text === "string" ? text : [],
    ),
    foreign: blocks.filter(isForeignBlock).map(readForeignBlock),
  };
}

function readForeignBlock(block: Block): ForeignText {
  const texts: string[] = [];
  // OpenAI gives its model the pages that a search found, and its client at most their addresses.
  let isIncomplete = block.type === "web_search_call" || block.type === "item_reference";

  function visit(value: unknown, depth: number, isFile: boolean): void {
    if (typeof value === "string") texts.push(value);
    if (!isBlock(value) || depth > MAX_NESTING) return;
    const isInFile = isFile || FILE_BLOCK.test(`${value.type}`);
    for (const [field, item] of Object.entries(value)) {
      if (item === null || item === undefined) continue;
      if (isInFile && FILE_FIELD.test(field) && !("source" in value)) {
        const text = decodeFile(item, value);
        isIncomplete ||= text === undefined;
        texts.push(text ?? "");
      } else if (/^encrypted_(?!index)/.test(field) || (isInFile && field === "file_id"))
        isIncomplete = true;
      else if (
        !SKIPPED_FIELD.test(field) &&
        !(typeof item === "string" && isBase64File(item, field))
      )
        visit(item, depth + 1, isInFile);
    }
  }

  visit(TEXT_BLOCK.test(`${block.type}`) ? listCitations(block) : block, 0, false);
  return { text: texts.filter(Boolean).join("\n"), isIncomplete };
}

/** A file's text. Undefined if the file is not text, or is given only by its address. */
function decodeFile(data: unknown, { type, media_type, mediaType = media_type }: Block) {
  if (type === "text") return `${data}`;
  if (data instanceof Uint8Array)
    return TEXT_MEDIA.test(`${mediaType}`) ? Buffer.from(data).toString() : undefined;
  const [, media = mediaType, base64] =
    /^(?:data:([\w.+/-]+)[^,]*;base64,)?([\w+/=\s]*)$/.exec(`${data}`) ?? [];
  const isText = base64 !== undefined && TEXT_MEDIA.test(`${media}`);
  return isText ? Buffer.from(base64, "base64").toString() : undefined;
}
