import { expect, it } from "vitest";
import { readTense } from "./tense.js";

const QUESTIONS = {
  present: [
    "Which package manager do we use?",
    "package manager",
    "What did we decide about the queue?",
    "Do I still live where I did?",
    "What is used to sign releases?",
    "What should I run before a commit?",
    "How old is the staging database?",
    "Is src/old/config.ts needed?",
    "Was ist meine Größe?",
    "Welche Datenbank benutzen wir jetzt?",
  ],
  past: [
    "Where did I live?",
    "What was my size?",
    "When did we switch to bun?",
    "Why did we choose Postgres?",
    "Where did I live before I moved?",
    "What did we use before bun?",
    "Wo war das Büro?",
  ],
  former: [
    "Which package manager did we use before?",
    "Where did I use to live?",
    "What was the rule originally?",
    "my previous address",
    "Wo habe ich früher gewohnt?",
    "¿Dónde vivía antes?",
  ],
};

it.each(Object.entries(QUESTIONS).flatMap(([tense, all]) => all.map((one) => [one, tense])))(
  "takes %j to be about the %s",
  (question, tense) => {
    expect(readTense(question, [], 0)).toBe(tense);
  },
);

it("takes a period that is over for the past, and one that goes on for the present", () => {
  expect(readTense("deploy rules in March", [5], 10)).toBe("past");
  expect(readTense("deploy rules this week", [15], 10)).toBe("present");
});
