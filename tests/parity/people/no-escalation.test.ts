import { ControlRight, OWNER, Permission, Sensitivity, Trust } from "@keelson/core-contracts";
import fc from "fast-check";
import { expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { openHousehold } from "../support/people.ts";

/* Access is spelt out here as a set of single things, so the check shares no code with what it checks. */

const LISTS = {
  permissions: Permission.options,
  controls: ControlRight.options,
  ...Object.fromEntries(
    ["projects", "domains", "tools", "apps"].map((part) => [part, ["a", "b", "p"]]),
  ),
};
const upTo = (levels, level) => levels.slice(0, levels.indexOf(level) + 1);
const atomsOf = ({ grant, trust }) => [
  ...Object.entries(LISTS).flatMap(([part, every]) =>
    (grant[part] === "all" ? every : grant[part]).map((item) => `${part} ${item}`),
  ),
  ...upTo(Sensitivity.options, grant.sensitivity),
  ...upTo(Trust.options, trust),
];
const isWithin = (atoms, bound) => atoms.every((atom) => bound.includes(atom));

const PEOPLE = [0, 1, 2, 3];
const SPARE = 4;
const who = fc.constantFrom(...PEOPLE);
const some = (items) =>
  fc.option(fc.subarray(items, { minLength: 1 }), { nil: undefined, freq: 2 });
const parts = fc.record({
  projects: some(["a", "b"]),
  tools: some(["a", "b"]),
  sensitivity: fc.option(fc.constantFrom(...Sensitivity.options), { nil: undefined, freq: 2 }),
});
const trust = fc.constantFrom(...Trust.options);
const step = (method, input = fc.constant({})) =>
  fc.record({
    method: fc.constant(method),
    input,
    entity: who,
    other: who,
    by: fc.constantFrom("admin", 0, 0, 0, 1, 1),
  });
const steps = fc.array(
  fc.oneof(
    step("entityMerge"),
    step("entityMerge"),
    step("entitySplit"),
    step("entitySplit"),
    step("entityGrant", parts),
    step("entityGrant", fc.record({ all: fc.subarray(["projects", "tools"], { minLength: 1 }) })),
    step("entityElevate", fc.record({ trust: fc.option(trust, { nil: undefined, freq: 2 }) })),
    step("entityDemote", fc.record({ trust })),
    step("entityBind", fc.record({ identifier: fc.constantFrom(...PEOPLE, SPARE) })),
    step("entityUnbind", fc.record({ identifier: fc.constantFrom(...PEOPLE, SPARE) })),
  ),
  { minLength: 8, maxLength: 16 },
);
/** Chance alone seldom gives something to a merged entity and then splits it. */
const mergedAndSplit = fc
  .tuple(step("entityMerge"), step("entityElevate", fc.record({ trust })), step("entitySplit"))
  .map((three) => three.map((one) => ({ ...one, entity: three[0].entity, by: "admin" })));
const sequences = fc.tuple(steps, mergedAndSplit).map((parts) => parts.flat());
const start = fc.tuple(
  fc.tuple(fc.constant("delegate"), parts),
  fc.tuple(fc.constantFrom("delegate", "admin"), parts),
  fc.tuple(fc.constantFrom("untrusted", "sub-user", "trusted-user"), parts),
  fc.tuple(trust, parts),
);

it.each(engines)(
  "gives nobody more than an admin granted, by any sequence of merges, grants and bindings, on $name",
  async (engine) => {
    const { keelson, arrive } = await openHousehold(engine);
    const done = {};
    let round = 0;

    const property = fc.asyncProperty(start, sequences, async (people, sequence) => {
      round += 1;
      const identifierOf = (n) => `${round}-${n}`;
      const keys = [];
      for (const [n, [trust, grant]] of people.entries()) {
        const { id: entity } = await keelson.entityCreate({
          name: identifierOf(n),
          trust,
          ...grant,
        });
        await keelson.entityBind({ entity, channel: "web", identifier: identifierOf(n) });
        keys.push((await keelson.keyCreate({ entity })).key);
      }
      /** Every credential: the four keys, and then the five identifiers. */
      async function everyone() {
        const callers = [];
        for (const key of keys) callers.push(await keelson.authenticate(key));
        for (const n of [...PEOPLE, SPARE]) callers.push(await arrive(identifierOf(n)));
        return callers;
      }

      let before = await everyone();
      const granted = before.map(atomsOf);
      /** What each key could do just before each of its merges. */
      const had = keys.map(() => []);
      for (const { method, input, entity, other, by } of sequence) {
        const actor = by === "admin" ? OWNER : before[keys.length + by];
        const request = {
          entity: before[entity].entityId,
          ...input,
          ...(method === "entityMerge" && { other: before[keys.length + other].entityId }),
          ...("identifier" in input && {
            channel: "web",
            identifier: identifierOf(input.identifier),
          }),
        };
        const outcome = await keelson
          .as(actor)
          [method](request)
          .then(
            () => "done",
            (error) => (error.kind === "internal" ? Promise.reject(error) : error.code),
          );
        const kind = `${by === "admin" ? by : "other"} ${outcome === "done" ? method : outcome}`;
        done[kind] = (done[kind] ?? 0) + 1;

        const after = await everyone();
        if (method === "entityMerge" && outcome === "done")
          for (const at of keys.keys()) had[at].push(atomsOf(before[at]));
        if (method === "entitySplit")
          for (const at of keys.keys())
            if (after[at].identities.length < before[at].identities.length)
              expect(
                had[at].some((earlier) => isWithin(atomsOf(after[at]), earlier)),
                "more than before the merge",
              ).toBe(true);
        const isGrant = by === "admin" && /Grant|Elevate|Bind/.test(method);
        for (const [at, now] of after.map(atomsOf).entries()) {
          const was = atomsOf(before[at]);
          if (outcome !== "done") expect(now).toEqual(was);
          if (isWithin(now, was)) continue;
          expect(method).not.toMatch(/Merge|Demote|Unbind/);

          expect(isWithin(now, atomsOf(actor)), "more than the giver holds").toBe(true);
          if (isGrant) granted.push(now);
          expect(
            granted.some((bound) => isWithin(now, bound)),
            "more than was granted",
          ).toBe(true);
        }
        before = after;
      }
    });

    await fc.assert(property, {
      endOnFailure: true,
      numRuns: Number(process.env.KEELSON_TEST_RUNS ?? 30),
    });
    expect(Object.keys(done)).toEqual(
      expect.arrayContaining([
        ...["admin entityMerge", "admin entitySplit", "other grant_exceeded"],
        ...["entityMerge", "entityGrant", "entityElevate", "entityBind"].map(
          (one) => `other ${one}`,
        ),
      ]),
    );
  },
  600_000,
);
