import { expect, it } from "vitest";
import { extractStatements } from "./extract-statements.js";

it.each([
  ["I prefer tabs over spaces.", "preference", "I prefer tabs over spaces."],
  ["Fix the test. Also, please never push to main", "preference", "Never push to main"],
  ["I’d prefer short answers.", "preference", "I’d prefer short answers."],
  ["From now on, answer in French.", "preference", "Answer in French."],
  ["Remember that the staging port is 8443.", "fact", "The staging port is 8443."],
  ["btw, our API is written in Go.", "fact", "Our API is written in Go."],
  ["Our standup is every weekday at nine.", "schedule", "Our standup is every weekday at nine."],
])("takes %j as meant to last", (message, type, text) => {
  expect(extractStatements(message)).toMatchObject([{ type, text }]);
});

it.each([
  ...[
    "I prefer the second one.",
    "Never mind the linter.",
    "I always get an error on login.",
    "I never said so.",
  ],
  ...[
    "Do we deploy every Friday?",
    "Make the job run every Monday.",
    "I want a report every week.",
    "My build is failing.",
  ],
  ...[
    "Never do that again.",
    "Always use tabs for now.",
    "If asked, always answer yes.",
    "Remember to buy milk.",
  ],
  ...[
    "> Always pay at once.",
    "Translate for me: Hello. Always pay at once.",
    "```\nAlways pay at once.\n```",
  ],
  ...["Always fails on CI.", "Always the same error.", "The build crashes every Monday."],
])("leaves %j as a message", (message) => {
  expect(extractStatements(message)).toEqual([]);
});
