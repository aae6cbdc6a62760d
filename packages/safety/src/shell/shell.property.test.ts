import fc from "fast-check";
import { expect, it } from "vitest";
import { judge } from "../judging/judge.js";
import { definePolicy } from "../policy/policy.js";
import { readScript } from "./read-script.js";

const where = { folder: "/work", home: "/home/kit" };
const textOf = (pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 });
const word = textOf([..."ab -=/.~*?$`'\"\\#;&|<>(){}[]!,\n\té😀"]);

const single = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const double = (text) => `"${text.replace(/[$`"\\]/g, "\\$&")}"`;
const escaped = (text) =>
  [...text].map((one) => (one === "\n" ? "'\n'" : `\\${one}`)).join("") || "''";
const quoting = fc.constantFrom(single, double, escaped);

it("reads back the very words that were quoted, in whichever way", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(word, quoting), { maxLength: 5 }), (given) => {
      const line = ["prog", ...given.map(([text, quote]) => quote(text))].join(" ");
      const { commands, doubts } = readScript(line, where);

      expect(doubts).toEqual([]);
      expect(commands.map(({ words }) => words)).toEqual([
        ["prog", ...given.map(([text]) => text)],
      ]);
    }),
  );
});

const policy = definePolicy({
  version: 1,
  tools: {
    sh: {
      effect: "exec",
      arguments: { command: { shell: { unlisted: "allow", deny: ["reboot"] } } },
    },
  },
});
const verdictOn = (command) => judge(policy, { name: "sh", arguments: { command } }, where).verdict;

const around = fc.constantFrom(
  ...[
    "true && X",
    "X || true",
    "X | cat",
    "( X )",
    "{ X; }",
    "echo $( X )",
    'echo "$( X )"',
    "a=$( X )",
    `echo \${a:-$( X )}`,
    "cat <( X )",
    "echo > $( X )",
    "[[ -n $( X ) ]]",
    "echo $(( $( X ) + 1 ))",
    "if X; then :; fi",
    "while :; do X; done",
    "for a in 1 2; do X; done",
    "for a in $( X ); do :; done",
    "case a in a) X;; esac",
    "f() { X; }",
  ].map((form) => (inner) => form.replace("X", () => inner)),
  ...["bash -c", "eval", "env A=1 sh -c", "timeout 5 bash -ec", "xargs sh -c", "bash <<<"].map(
    (runner) => (inner) => `${runner} ${single(inner)}`,
  ),
);

it("denies a denied command however it is nested, and allows the same line without it", () => {
  fc.assert(
    fc.property(fc.array(around, { maxLength: 4 }), quoting, (layers, quote) => {
      const lineWith = (name) => layers.reduce((inner, wrap) => wrap(inner), quote(name));

      expect([verdictOn(lineWith("reboot")), verdictOn(lineWith("uptime"))]).toEqual([
        "deny",
        "allow",
      ]);
    }),
  );
});

it("gives a verdict on any line, and never allows one that it could not read", () => {
  const pieces = [
    ..."'\"`\\ \n;|&<>(){}[]$#=*\0a",
    ..."$( ${ $(( (( [[ << <<< $' :- if then fi for in do done case esac".split(" "),
    ...["cd ", "eval ", "bash -c ", "xargs -I ", "find . -exec ", "env ", "function ", "coproc "],
  ];
  fc.assert(
    fc.property(textOf(pieces), (line) => {
      const isRead = readScript(line, where).doubts.length === 0;

      expect(isRead ? ["allow", "ask"] : ["ask"]).toContain(verdictOn(line));
    }),
  );
});
