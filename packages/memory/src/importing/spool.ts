import { openScratch, type Scratch } from "@keelson/database";

/** What an import has checked and has yet to store, in order. However long, it takes little memory. */
export interface Spool<Item> {
  readonly isEmpty: boolean;
  /** Adds an item, and returns the first that was added with the same `key`, if there is one. */
  add(item: Item, key?: string): Promise<Item | undefined>;
  /** Reads the next items whose weights add up to no more than `budget`, but at least one. */
  peek(budget: number, weigh: (item: Item) => number): Item[];
  /** Moves past this many items. */
  advance(count: number): void;
  close(): void;
}

/** Items are kept as JSON. */
export function createSpool<Item>(): Spool<Item> {
  let scratch: Scratch | undefined;
  let [next, length] = [0, 0];
  return {
    get isEmpty() {
      return next === length;
    },
    async add(item, key) {
      scratch ??= await openScratch();
      const earlier = scratch.append(JSON.stringify(item), key);
      length += 1;
      return earlier === undefined ? undefined : JSON.parse(earlier);
    },
    peek(budget, weigh) {
      const items: Item[] = [];
      for (let left = budget; left > 0 && next + items.length < length; ) {
        const item: Item = JSON.parse(`${scratch?.read(next + items.length)}`);
        left -= weigh(item);
        if (left >= 0 || items.length === 0) items.push(item);
      }
      return items;
    },
    advance(count) {
      next += count;
    },
    close: () => scratch?.close(),
  };
}
