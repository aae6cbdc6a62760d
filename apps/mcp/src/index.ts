// Serve MCP over Streamable HTTP, or over stdio.
export { answerHttp, type HttpOptions } from "./answer-http.js";
export { type StdioOptions, serveStdio } from "./serve-stdio.js";
