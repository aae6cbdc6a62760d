/* Reads a repository's remotes, and gives the many spellings of one remote a single form. */

/** Reads the URL of the remote that a repository is known by: `origin`, or else its first but for `upstream`. */
export function findMainRemote(config: string): string | undefined {
  const urls = new Map<string, string>();
  for (const section of config.split(/^[ \t]*(?=\[)/m)) {
    const name = /^\[remote\s+"(.*?)"\]/i.exec(section)?.[1];
    const url = /(?:^|\])[ \t]*url[ \t]*=(.*)/im.exec(section)?.[1];
    if (name !== undefined && url?.trim() && !urls.has(name)) urls.set(name, parseValue(url));
  }
  const first = [...urls].find(([name]) => name !== "upstream")?.[1];
  return urls.get("origin") ?? first ?? urls.get("upstream");
}

/** Drops a git config value's comment, quotes and escapes. */
function parseValue(text: string): string {
  const value = /^(?:"(?:\\.|[^"\\])*"|\\.|[^"\\#;])*/.exec(text)?.[0] ?? "";
  return value.trim().replace(/\\(.)|"/g, "$1");
}

export interface NetworkRemote {
  readonly host: string;
  readonly port?: string;
  readonly path: string;
  readonly isSsh: boolean;
}

/** Parses a remote's URL, and keeps none of its credentials. Undefined for a path on this machine. */
export function parseRemote(given: string): NetworkRemote | undefined {
  // A remote helper, as in `hg::https://...`, only says how to get there.
  const url = given.replace(/^\w+::(?=[\w+.-]+:\/\/)/, "");
  if (/^(file:|[A-Za-z]:[/\\])/i.test(url)) return undefined;
  const full = /^([\w+.-]+):\/\/(?:.*@)?(\[.*?\]|[^/:?#]*)(?::(\d*))?([^?#]*)/.exec(url);
  if (full) {
    const [, scheme = "", host = "", port, path = ""] = full;
    return { host, port, path, isSsh: /ssh/i.test(scheme) };
  }
  const [, user = "git", host, path = ""] =
    /^(?:([^/:@]*)(?::[^/@]*)?@)?(\[.*?\]|[^/:]+):(?:.*@)?([^?#]*)/.exec(url) ?? [];
  if (host === undefined) return undefined;
  // `ana@host:api` and `ben@host:api` are in different home folders.
  const isInHome = user !== "git" && !path.includes("/");
  return { host, path: isInHome ? `~${user}/${path}` : path, isSsh: true };
}

/** Writes a remote as `host/owner/name`, whichever protocol reaches it. */
export function formatRemote({ host, port, path }: NetworkRemote): string {
  // One server has a port for each protocol. On this machine, each port may be a tunnel to another.
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/i.test(host);
  return `${host}${isLoopback && port ? `:${port}` : ""}/${path}`
    .toLowerCase()
    .replace(/\/+/g, "/")
    .replace(/(\/?\.git)?\/?$/, "")
    .replace(/^(www|ssh|altssh)\.(?=[^/]+\.)/, "")
    .replace(/^(dev\.azure\.com)\/v3\//, "$1/")
    .replace("/_git/", "/");
}
