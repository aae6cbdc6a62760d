import { type Content, mapContents, type SharedRecord } from "./shared-record.js";

/**
 * A laptop whose clock runs ahead dates its changes in this one's future, where a new rule would not hold yet
 * and an ended one would hold still. Those times are moved to just before now, in their order. A time that
 * was still to come for its writer, such as a deadline, stays.
 */
export function pullBackTimes(records: readonly SharedRecord[], now: number): SharedRecord[] {
  const early = new Set<number>();
  const mapAll = (change: (time: number) => number) =>
    records.map((record) =>
      mapContents(record, (content) =>
        content.at <= now
          ? content
          : mapTimes(content, (time) => (time > now && time <= content.at ? change(time) : time)),
      ),
    );
  mapAll((time) => early.add(time).size);
  const moved = new Map([...early].sort((a, b) => b - a).map((time, at) => [time, now - at]));
  return mapAll((time) => moved.get(time) ?? time);
}

function mapTimes(content: Content, change: (time: number) => number): Content {
  const [at, { body }] = [change(content.at), content];
  if (!("validFrom" in body)) return { ...content, at };
  const times = {
    validFrom: change(body.validFrom),
    validUntil: body.validUntil && change(body.validUntil),
    formerly: body.formerly.map((one) => ({ ...one, until: change(one.until) })),
    witnesses: body.witnesses.map((one) => ({ ...one, at: change(one.at) })),
  };
  return { ...content, at, body: { ...body, ...times } } as Content;
}
