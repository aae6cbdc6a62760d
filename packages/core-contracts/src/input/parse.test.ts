import { describe, expect, it } from "vitest";
import { z } from "zod";
import { ProjectName } from "./names.js";
import { parse } from "./parse.js";
import { parseYaml } from "./parse-yaml.js";
import { Instant } from "./time.js";

const Input = z.strictObject({
  query: z.string().min(1),
  limit: z.int().max(50).optional(),
  project: ProjectName.optional(),
  tags: z.array(z.object({ kind: z.enum(["a", "b"]) })).optional(),
});

describe("parse", () => {
  it.each([
    [{}, "query is required."],
    [{ query: "" }, "query must not be empty."],
    [{ query: "q", limit: 51 }, "limit must be at most 50."],
    [{ query: "q", limit: 1.5 }, "limit must be a whole number."],
    [{ qeury: "q" }, "qeury is not a known field; use query, limit, project, tags."],
    [{ query: "q", tags: [{ kind: "c" }] }, 'tags[0].kind must be one of a, b, not "c".'],
    [{ query: "q", project: "a\0b" }, "project must be one line of printable text."],
    [{ query: "q", project: "_system" }, "project must not be _system, which is reserved."],
    [
      { query: "q", "two\n\u001b[2Jlines": 1 },
      "two [2Jlines is not a known field; use query, limit, project, tags.",
    ],
    [[], "the input must be an object with named fields."],
  ])("names the field and the fix for %j", (input, message) => {
    expect(() => parse(Input, input)).toThrow(
      expect.objectContaining({ code: "invalid_input", message }),
    );
  });
});

describe("parseYaml", () => {
  it.each([
    ["query: q\n\n# A note.\nlimt: 3\n", /^a\.yaml:4: limt is not a known field/],
    [
      "query: q\r\ntags:\r\n  - kind: a\r\n  - kind: c\r\n",
      /^a\.yaml:4: tags\[1\]\.kind must be one of/,
    ],
    ["query: q\ntags:\n  - {}\n", /^a\.yaml:3: tags\[0\]\.kind is required/],
    ["query: q\nquery: r\n", /^a\.yaml:2: Map keys must be unique/],
    ["query: q\ntags:\n\t- kind: a\n", /^a\.yaml:3: Tabs are not allowed/],
    ["query: q\nlimit: *many\n", /^a\.yaml:2: .*quotes/],
    ["query: q\rlimt: 3\r", /^a\.yaml:2: limt is not a known field/],
    ["query: q\ntags:\n\u00a0 - kind: a\n", /^a\.yaml:3: Replace the non-breaking space/],
    ["", /^a\.yaml:1: query is required/],
  ])("names the line of the mistake in %j", (text, message) => {
    expect(() => parseYaml(Input, text, "a.yaml")).toThrow(message);
  });

  it.each([
    ["size", "#".repeat(4 * 1024 * 1024 + 1), "a.yaml may be at most 4 MiB."],
    ["brackets", `query: q\ntags: ${"[".repeat(4_000_000)}`, "a.yaml:2: It may nest at most 128"],
    ["dashes", "- ".repeat(2_000_000), "a.yaml:1: It may nest at most 128"],
    ["aliases", "- &a 1\n- *a\n".repeat(200_000), "a.yaml:2002: It may have at most 1,000 aliases"],
  ])("refuses a text that is past the limit by its %s", (_, text, message) => {
    expect(() => parseYaml(Input, text, "a.yaml")).toThrow(message);
  });

  it("names the first mistake in a long file that is not YAML", () => {
    const lines = '{"role":"user"}\n'.repeat(200_000);
    expect(() => parseYaml(Input, lines, "a.yaml")).toThrow(/^a\.yaml:2: Unexpected/);
  });

  it("takes aliases right up to the limit, and does not count text that starts like one", () => {
    const aliases = "- &a 1\n- *a\n".repeat(1000);
    expect(parseYaml(z.unknown(), `${aliases}- "*a"\n- |\n  *a\n`, "a.yaml")).toHaveLength(2002);
  });

  it("takes nesting right up to the limit, and no further", () => {
    const nested = (levels) => `${"[".repeat(levels)}1${"]".repeat(levels)}`;
    expect(parseYaml(z.unknown(), nested(128), "a.yaml")).toEqual(JSON.parse(nested(128)));
    expect(() => parseYaml(z.unknown(), nested(129), "a.yaml")).toThrow("at most 128 deep");
  });
});

describe("an instant", () => {
  it.each([
    "2026-05-08T13:56:00Z",
    "2026-05-08T13:56Z",
    "2026-05-08 13:56:00.000000+00:00",
    "2026-05-08T15:56:00+0200",
    "2026-05-08 15:56:00+02",
    " 2026-05-08 13:56:00 utc ",
  ])("can be written as %j", (text) => {
    expect(parse(Instant, text)).toBe(Date.UTC(2026, 4, 8, 13, 56));
  });

  it.each(["2026-05-08T13:56:00", "05/08/2026", "2026-02-30T00:00:00Z", "yesterday"])(
    "is not guessed from %j",
    (text) => {
      expect(() => parse(Instant, text)).toThrow(/must be an ISO time with a zone/);
    },
  );
});
