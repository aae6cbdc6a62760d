/**
 * Gives up on `work` after `ms`, or when `outer` aborts, even if it ignores its signal. On Node 20, an
 * `AbortSignal.timeout` that only `AbortSignal.any` holds is lost at the next garbage collection, and never fires.
 */
export async function withTimeout<Result>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
  late = (): Error => new DOMException(`it took over ${ms / 1000} s`, "TimeoutError"),
): Promise<Result> {
  outer?.throwIfAborted();
  const own = new AbortController();
  const timer = setTimeout(() => own.abort(late()), ms);
  const signal = outer ? AbortSignal.any([outer, own.signal]) : own.signal;
  try {
    return await new Promise((resolve, reject) => {
      signal.onabort = () => reject(signal.reason);
      work(signal).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    signal.onabort = null;
  }
}
