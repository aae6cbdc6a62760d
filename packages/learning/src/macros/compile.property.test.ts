import { toCanonicalJson } from "@keelson/core-contracts";
import fc from "fast-check";
import { expect, it } from "vitest";
import { compileRoutine } from "./compile.js";
import { parseTurns } from "./following/macro-state.js";
import { isNamed, normaliseWords } from "./following/named-values.js";
import { planMacroCalls } from "./following/plan-macro-calls.js";
import { getValueType, indexCall } from "./mining/call-index.js";
import {
  filterItems,
  findTriggerPoints,
  listItems,
  resolveArguments,
} from "./mining/trigger-points.js";

/* Mining reads results in TypeScript, and a compiled macro in JMESPath. The two have to agree. */

const isRead = () => true;
const name = fc.constantFrom(
  "id",
  "a1",
  "b2",
  "json",
  "text",
  "arguments",
  "let",
  "in",
  "a b",
  "a.b",
  "@",
  "$",
  "é",
  "0",
  "length",
  "constructor",
);
const { value: json } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("x", "two words", "`", "'", '"', "\\", "}}", 0, 7, true, null),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(name, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

function occasionOf(result, given = {}, said = "") {
  const answer = { text: JSON.stringify(result), json: result, isError: false };
  const calls = [{ id: "1", name: "first", arguments: JSON.stringify(given), answer }];
  const turns = [
    { kind: "user", text: said },
    { kind: "model", text: "", calls },
  ];
  return findTriggerPoints("run", parseTurns(turns), "first", isRead)[0];
}

/** The arguments of the calls that a compiled step would make. */
function followed({ state, call }, step) {
  const steps = compileRoutine({ name: "m", after: "first", steps: [step], children: [] }, isRead);
  return planMacroCalls({ steps }, state, call).wanted.map((one) => toCanonicalJson(one.arguments));
}

it("takes from each path of a call the value that mining found there", () =>
  fc.assert(
    fc.property(json, fc.dictionary(name, json, { maxKeys: 2 }), (result, given) => {
      const point = occasionOf(result, given);
      for (const [path, value] of indexCall(point.call).fields) {
        const type = getValueType(value);
        const step = {
          tool: "next",
          with: { value: { from: "call", path, type: type === "word" ? "string" : type } },
        };
        if (type)
          expect(followed(point, step), path).toEqual(
            [resolveArguments(point, step, new Map()) ?? []].flat(),
          );
      }
    }),
  ));

it("goes through each list as mining did, or hands back", () =>
  fc.assert(
    fc.property(json, (result) => {
      const point = occasionOf(result);
      for (const [list, items] of indexCall(point.call).lists) {
        for (const [path, value] of items[0] ?? []) {
          const type = getValueType(value) === "word" ? "string" : getValueType(value);
          const step = {
            tool: "next",
            each: { path: list },
            with: { value: { from: "item", path, type } },
          };
          const mined = listItems(point, step).map((item) => resolveArguments(point, step, item));
          if (!type) continue;
          const made = followed(point, step);
          // JMESPath's flattening also keeps what stands where a list should, which replay then shows up.
          if (list.endsWith("[]") && made.length !== mined.length)
            expect(made).toEqual(
              made.length > 0 ? expect.arrayContaining(mined.filter(Boolean)) : [],
            );
          else expect(made, `${list} ${path}`).toEqual(mined.includes(undefined) ? [] : mined);
        }
      }
    }),
  ));

it("passes a fixed value on as it is", () =>
  fc.assert(
    fc.property(
      json.filter((value) => value !== null),
      (value) => {
        const step = { tool: "next", with: { value: { from: "constant", value } } };
        expect(followed(occasionOf({}), step)).toEqual([toCanonicalJson({ value })]);
      },
    ),
  ));

const word = fc.constantFrom(
  "W12",
  "#W12",
  "w12.",
  "@ann",
  "Ann's",
  "lamps",
  "lamp",
  "İz",
  "ΟΔΟΣ",
  "7",
  "(7)",
  "a-b",
  "#",
);

it("picks the items that mining took the user to have named", () =>
  fc.assert(
    fc.property(
      fc.array(word),
      fc.array(fc.oneof(word, fc.constantFrom(7, "", "\n")), { minLength: 1 }),
      fc.constantFrom("named", "namedOrAll"),
      (words, ids, is) => {
        const point = occasionOf(
          ids.map((id, at) => ({ id, at })),
          {},
          words.join(" "),
        );
        const step = {
          tool: "next",
          each: { path: "json[*]" },
          only: { is, path: "id" },
          with: { at: { from: "item", path: "at", type: "number" } },
        };
        const picked = filterItems(point, step.only, listItems(point, step));
        expect(followed(point, step)).toEqual(
          picked.map((item) => resolveArguments(point, step, item)),
        );
      },
    ),
  ));

it("takes nothing for named that the user did not write", () =>
  fc.assert(
    fc.property(fc.array(word), fc.oneof(word, fc.constantFrom("", "@", "\n")), (words, value) => {
      const message = words.join(" ");
      const bare = value.toLowerCase().replace(/^[#@]+/, "");
      if (isNamed(normaliseWords(message), value))
        expect(bare.trim() !== "" && message.toLowerCase().includes(bare)).toBe(true);
    }),
  ));
