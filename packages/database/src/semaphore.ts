/** Lets a number of holders in at once, and the others in the order in which they came. */
export interface Semaphore {
  /** False if no place came free within `waitMs`. */
  acquire(waitMs?: number): boolean | Promise<boolean>;
  release(): void;
}

export function createSemaphore(places: number): Semaphore {
  const queue = new Set<() => void>();
  let free = places;
  return {
    acquire(waitMs) {
      if (free > 0) {
        free -= 1;
        return true;
      }
      return new Promise((resolve) => {
        const enter = () => {
          clearTimeout(timer);
          resolve(true);
        };
        const leave = () => resolve(!queue.delete(enter));
        const timer = waitMs === undefined ? undefined : setTimeout(leave, waitMs);
        queue.add(enter);
      });
    },

    release() {
      const [next] = queue;
      if (next && queue.delete(next)) next();
      else free += 1;
    },
  };
}
