interface ToolSelection {
  /** Put before each tool's name, to keep two servers' tools apart. */
  readonly prefix?: string;
  /** If this is given, only these tools are offered. Tools in `excludeTools` are never offered. */
  readonly includeTools?: readonly string[];
  readonly excludeTools?: readonly string[];
}

export interface StdioServer extends ToolSelection {
  readonly command: string;
  readonly args?: readonly string[];
  /** Beyond these, a server inherits only a few harmless variables, such as `PATH` and `HOME`. */
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

export interface OAuthSettings {
  /** Where the tokens are kept. */
  readonly file: string;
  /** For a server that lets no client register by itself. */
  readonly clientId?: string;
  readonly clientSecret?: string;
  readonly callbackPort?: number;
  readonly scope?: string;
}

export interface HttpServer extends ToolSelection {
  readonly url: string;
  /** `sse` is the transport that came before Streamable HTTP. */
  readonly transport?: "http" | "sse";
  readonly headers?: Readonly<Record<string, string>>;
  readonly oauth?: OAuthSettings;
}

/** How to reach an MCP server: a command to run, or a URL. */
export type McpServerConfig = StdioServer | HttpServer;
