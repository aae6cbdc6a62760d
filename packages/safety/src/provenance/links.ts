import { INVISIBLE } from "./words.js";

/** Without a scheme, www or a path, only these endings tell a site from a file such as main.rs. */
const ENDINGS =
  "com|net|org|edu|gov|info|biz|io|co|ai|app|dev|me|ly|xyz|top|site|online|link|click|cloud|shop|example|test|invalid|eu|us|uk|de|fr|nl|ru|cn|jp|br|in|au|ca|ch|tk";
const LABEL = String.raw`[\p{L}\d-]{1,63}\.`;
const TAIL = String.raw`[^\s<>"'\x60)\]}]`;
const LINK = new RegExp(
  String.raw`(?:\b[a-z]{2,8}://|\bwww\.)${TAIL}{1,4000}|(?<![\p{L}\d@./-])(?:${LABEL}){1,8}(?:(?:${ENDINGS})(?![\p{L}\d@-]|\.[\p{L}\d])|[a-z]{2,24}(?=/))(?:[/:?]${TAIL}{0,4000})?`,
  "giu",
);

/** What a reader, or a program that shows the text, could take for links. */
export function linksIn(text: string): string[] {
  const visible = text.replace(INVISIBLE, "").normalize("NFKC");
  if (!/[\p{L}\d]\.[\p{L}\d]|:\/\//u.test(visible)) return [];
  return (visible.match(LINK) ?? []).map((link) => link.replace(/[.,;:!?*_]{1,9}$/, ""));
}

export function urlOf(link: string): URL | undefined {
  const whole = /^[a-z][a-z\d+.-]*:\/\//i.test(link)
    ? link
    : `https://${link.replace(/^\/\//, "")}`;
  return URL.canParse(whole) ? new URL(whole) : undefined;
}

/** The host, if the whole value is a link. */
export function hostOf(value: string): string | undefined {
  const [link] = value.length <= 4000 && !/\s/.test(value) ? linksIn(value) : [];
  const isLink =
    link !== undefined && value.replace(INVISIBLE, "").normalize("NFKC").startsWith(link);
  return isLink ? urlOf(value)?.hostname.replace(/^www\.|\.$/g, "") : undefined;
}

/** Without what people leave out when they type a link. */
export const bareLink = (link: string) => link.replace(/^(https?:\/\/)?(www\.)?|\/$/gi, "");

export const isLoopback = (host: string) =>
  /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(host);

/** `Kit <kit@example.com>, jo@example.com` is two values. A piece with no address stays whole. */
export function addressesIn(value: string): string[] {
  if (!value.includes("@") || value.includes("://")) return [value];
  return value
    .replace(/"[^"@]{0,200}"(?=\s*<)/g, "")
    .split(/[,;\n]/)
    .flatMap((piece) => {
      const addresses = piece.split(/[\s<>]+/).filter((word) => word.includes("@"));
      return addresses.length > 0 ? addresses : piece.trim() || [];
    });
}
