import fc from "fast-check";
import { expect, it } from "vitest";
import { findDataFlaw } from "../apps/fields.js";
import { parseEventData } from "./parse-event-data.js";

it("reads back any JSON that can be kept exactly", () => {
  fc.assert(
    fc.property(
      fc.jsonValue({ stringUnit: "binary" }).filter((value) => !findDataFlaw(value)),
      (value) => {
        const json = JSON.stringify(value);

        expect(
          parseEventData(Buffer.from(json), "application/cloudevents+json; charset=utf-8"),
        ).toEqual(JSON.parse(json));
      },
    ),
  );
});

it("agrees with JSON.parse on any bytes, or refuses them as an invalid event", () => {
  const piece = fc.oneof(
    fc.constantFrom(...'[]{}",:1-e.\\', "9007199254740993").map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 1 }),
  );
  fc.assert(
    fc.property(
      fc
        .array(piece, { maxLength: 6 })
        .map((pieces) => Buffer.concat(pieces))
        .filter(({ length }) => length > 0),
      (bytes) => {
        let read: unknown;
        try {
          read = parseEventData(bytes);
        } catch (error) {
          return void expect(error.code).toBe("event_invalid");
        }
        expect(read).toEqual(JSON.parse(`${bytes}`));
      },
    ),
  );
});
