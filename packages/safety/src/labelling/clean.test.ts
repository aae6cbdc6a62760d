import { expect, it } from "vitest";
import { cleanForStorage } from "./clean.js";

it.each([
  ["a <private>b</private> c", "a  c"],
  ["a <PRIVATE>b <private>c</private> d</Private> e", "a  e"],
  ["a <private>never closed", "a "],
  ["a <private why='x'>b</private>", "a "],
  ["a <private>b\nc</private> d", "a \n d"],
  ["Wrap it in `<private>` tags.", "Wrap it in `<private>` tags."],
  ["a </private> b", "a </private> b"],
])("keeps of %j only %j", async (text, kept) => {
  expect((await cleanForStorage(text)).value).toBe(kept);
});

it.each([
  "Add support for <private> in the importer, then run the tests.",
  "I wrapped it in <private> but it was stored. Find out why.",
  "Use <private> to hide a part. Put that in the README.",
  "An unclosed <private> should not cut the prompt.",
  "We do not handle <private>. Fix that.",
  "Refactor the <private> parser and mail kit@example.com.",
])("keeps all of a sentence that only mentions the tag: %s", async (text) => {
  expect((await cleanForStorage(text)).value).toBe(text);
});

it.each([
  ["She works for ", "<private> a rival, and nobody knows"],
  ["The key is ", "<private> in the blue pot"],
  ["Leave it with ", "<private>Kit, at number 4"],
])("still drops what follows %j", async (kept, hidden) => {
  expect((await cleanForStorage(kept + hidden)).value).toBe(kept);
});

it.each([
  "the password for staging is Tr0ub4dor3",
  "mysql --password Tr0ub4dor3",
  '{"password": "correct Tr0ub4dor3 staple"}',
  "DB_PASS=Tr0ub4dor3",
  "curl -s -u admin:Tr0ub4dor3 localhost",
  "Authorization: Basic Tr0ub4dor3==",
  { password: "Tr0ub4dor3" },
])("takes the credential out of %j", async (given) => {
  expect(JSON.stringify((await cleanForStorage(given)).value)).toMatch(/^(?!.*Tr0ub).*\[redacted /);
});

it("cleans every string of a value, and says what it took out", async () => {
  const key = `sk-${"a1".repeat(20)}`;
  expect(
    await cleanForStorage({
      list: [`Use ${key} now`],
      brief: "<keelson-memory>\nold\n</keelson-memory>new",
    }),
  ).toEqual({
    value: { list: [expect.stringMatching(/^Use \[redacted .*\] now$/)], brief: "new" },
    removed: ["recalled", "credential"],
  });
});
