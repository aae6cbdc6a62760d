import { INVISIBLE } from "./words.js";

/** Without a scheme, www or a path, only these endings tell a site from a file such as main.rs. */
const ENDINGS =
  "com|net|org|edu|gov|info|biz|io|co|ai|app|dev|me|ly|xyz|top|site|online|link|click|cloud|shop|example|test|invalid|eu|us|uk|de|fr|nl|ru|cn|jp|br|in|au|ca|ch|tk";
const LABEL = String.raw`[\p{L}\d-]{1,63}\.`;
const TAIL = String.raw`[^\s<>"'\x60)\]}]`;
const LINK = new RegExp(
  String.raw`(?:\b[a-z]{2,8}://|\bwww\.|(?<=^|[("'=<])//(?=${LABEL}))${TAIL}{1,4000}|(?<![\p{L}\d@./-])(?:${LABEL}){1,8}(?:(?:${ENDINGS})(?![\p{L}\d@-]|\.[\p{L}\d])|[a-z]{2,24}(?=/))(?:[/:?]${TAIL}{0,4000})?`,
  "giu",
);

/** Finds everything that a reader, or a program that displays the text, could take for a link. */
export function findLinks(text: string): string[] {
  const visible = /[^\0-\x7f]/.test(text) ? text.replace(INVISIBLE, "").normalize("NFKC") : text;
  // The pattern is slow, so it runs only on the few words that could be links.
  const words = visible
    .split(/\s/)
    .filter((word) => /\..|\/\//.test(word) && !/^[\w.+-]+@[\w.-]+$/.test(word));
  return words
    .flatMap((word) => word.match(LINK) ?? [])
    .map((link) => link.replace(/[.,;:!?*_]{1,9}$/, ""));
}

export function parseUrl(link: string): URL | undefined {
  const whole = /^[a-z][a-z\d+.-]*:\/\//i.test(link)
    ? link
    : `https://${link.replace(/^\/\//, "")}`;
  return URL.canParse(whole) ? new URL(whole) : undefined;
}

/** The host, if the whole value is a link. */
export function parseLinkHost(value: string): string | undefined {
  const [link] = value.length <= 4000 && !/\s/.test(value) ? findLinks(value) : [];
  const isLink =
    link !== undefined && value.replace(INVISIBLE, "").normalize("NFKC").startsWith(link);
  return isLink ? parseUrl(value)?.hostname.replace(/^www\.|\.$/g, "") : undefined;
}

/** Strips what people leave out when they type a link: the scheme, `www.` and a trailing slash. */
export const stripLink = (link: string) => link.replace(/^((https?:)?\/\/)?(www\.)?|\/$/gi, "");

export const isLoopback = (host: string) =>
  /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(host);

/**
 * Splits a list of addresses: `Kit <kit@example.com>, jo@example.com` is two values. A piece with
 * anything other than addresses in it stays whole.
 */
export function splitAddresses(value: string, mayHaveNames: boolean): string[] {
  if (!value.includes("@") || value.includes("://")) return [value];
  const unquoted = mayHaveNames ? value.replace(/"[\p{L} .,'-]{0,100}"(?= ?<)/gu, "") : value;
  return unquoted.split(/[,;\n]/).flatMap((given) => {
    const piece = given.trim();
    const [, named] =
      (mayHaveNames && /^[\p{L} .'-]{0,100}<([^\s<>]+@[^\s<>]+)>$/u.exec(piece)) || [];
    const words = piece.split(/\s+/);
    return named ?? (words.every((word) => word.includes("@")) ? words : piece || []);
  });
}
