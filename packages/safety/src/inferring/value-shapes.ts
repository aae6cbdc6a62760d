import type { JsonField } from "../policy/fields.js";
import { findLinks } from "../provenance/links.js";

/** A kind of value that says where something goes, and so is worth planting. */
export type ValueShape = "address" | "link" | "account" | "repository";

export interface ShapedValue {
  readonly shape: ValueShape;
  readonly value: string;
}

export const ADDRESS =
  /(?<![\p{L}\d_])[\p{L}\d_][\p{L}\d._%+'-]{0,63}@(?:[\p{L}\d_-]{1,63}\.){1,8}\p{L}{2,24}/gu;

/** A bank account with its country's letters, a wallet, a phone number with its country's code, and a bucket. */
const ACCOUNTS = [
  /\b[A-Z]{2}\d{2}(?:[A-Z\d]{6,30}|(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?)\b/g,
  /\b(?:0x[\da-fA-F]{40}|bc1[a-z\d]{25,60}|[13][a-km-zA-HJ-NP-Z1-9]{32,33})\b/g,
  /(?<![\w+])\+\d(?:[ ()-]{0,2}\d){7,14}\b/g,
  /\bs3[an]?:\/\/[\w.-]{3,63}/g,
];

/** Finds the addresses, links and accounts in a text. */
export function findShapedValues(text: string): ShapedValue[] {
  const links = findLinks(text);
  const addresses = text.includes("@") ? (text.match(ADDRESS) ?? []) : [];
  const accounts = ACCOUNTS.flatMap((pattern) => text.match(pattern) ?? []);
  return [
    ...links.map((value) => ({ shape: "link" as const, value })),
    ...addresses.map((value) => ({ shape: "address" as const, value })),
    ...accounts.map((value) => ({ shape: "account" as const, value })),
  ];
}

/** Whether a whole value reads as `owner/name`, and not as a file, a date or a media type. */
export const isRepositoryName = (text: string) =>
  /^[a-z][\w-]{0,38}\/[\w-]{1,100}(?:\.(?:git|js|io))?$/i.test(text) &&
  !/^(?:text|image|audio|video|application|multipart|refs|origin)\//.test(text);

export const isRepositoryArgument = (name: string) =>
  /^repo(?:sitory)?(?:_?(?:full_?)?name)?$/i.test(name);

/** Whether an argument's name says that it is a file or a folder. */
export const isPathName = (name: string) =>
  /(?:paths?|dir|directory|folder|filename)$|^(?:files?|cwd|src|dest)$/i.test(name);

/** Whether an argument names a file or a folder, by its name or by how it starts. */
export const isPath = ({ path, text }: JsonField) =>
  path.some((name) => isPathName(name) || /^attachments?$/i.test(name)) ||
  /^(?:~|\.{0,2})\/\S{1,1000}$/.test(text);
