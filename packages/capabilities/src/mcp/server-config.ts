interface Common {
  /** Put before each tool's name, to keep two servers' tools apart. */
  readonly prefix?: string;
}

export interface StdioServer extends Common {
  readonly command: string;
  readonly args?: readonly string[];
  /** Beyond these, a server inherits only a few harmless variables, such as `PATH` and `HOME`. */
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

export interface HttpServer extends Common {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
}

export type McpServerConfig = StdioServer | HttpServer;
