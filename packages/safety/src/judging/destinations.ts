import type { ArgumentRule } from "../policy/definition.js";
import { matchesWildcard } from "../policy/wildcard.js";
import { parseLinkHost, parseUrl } from "../provenance/links.js";

/**
 * Whether a value or its host is in the rule's `known` list. A `*` never matches a character that
 * would start another address, host or path.
 */
export function isKnownValue({ known = [] }: ArgumentRule, value: string): boolean {
  if (known.length === 0) return false;
  const forms = [
    value.trim().toLowerCase(),
    ...(parseLinkHost(value) && parseDestinationHost(value) ? [parseLinkHost(value) ?? ""] : []),
  ];
  return known.some((pattern) =>
    forms.some((form) => matchesWildcard(pattern.toLowerCase(), form, /[\s@,;:/\\?#%!]/)),
  );
}

/**
 * The host of a URL, or the domain of an address. Parsers disagree about a URL with a user name or
 * a backslash in it, so such a URL has no host here.
 */
export function parseDestinationHost(value: string): string | undefined {
  const domain = /^[^\s@/:%!]+@([^\s@/:]+)$/.exec(value)?.[1];
  if (/[\s\\]/.test(value.trim()) || (!domain && /^(?:[^/]*\/\/)?[^/]*@/.test(value)))
    return undefined;
  return parseUrl(domain ?? value.trim())?.hostname.replace(/\.$/, "") || undefined;
}

export const isListedHost = ({ hosts = [] }: ArgumentRule, host: string) =>
  hosts.some((pattern) => matchesWildcard(pattern.toLowerCase(), host));
