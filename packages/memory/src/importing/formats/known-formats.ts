import { chatGptFormat } from "./chatgpt.js";
import { claudeFormat } from "./claude.js";
import { claudeCodeFormat } from "./claude-code.js";
import { claudeKnowledgeFormat } from "./claude-knowledge.js";
import { codexFormat } from "./codex.js";
import { copilotFormat } from "./copilot.js";
import { mem0Format } from "./mem0.js";
import { memoryServerFormat } from "./memory-server.js";
import { selectionFormat } from "./selection.js";
import { telegramFormat } from "./telegram.js";
import { transcriptFormat } from "./transcript.js";

/** What a client's hook can hand over. */
export const CLIENT_FORMATS = [claudeCodeFormat, codexFormat, copilotFormat];

/** The first format that recognises a record reads the file, so the loosest test comes last. */
export const KNOWN_FORMATS = [
  ...[selectionFormat, chatGptFormat, claudeFormat, ...CLIENT_FORMATS],
  ...[telegramFormat, memoryServerFormat, mem0Format, claudeKnowledgeFormat, transcriptFormat],
];
