/** A point at which one side of a race waits until the test lets it go on. */
export function gate() {
  let open;
  let arrive;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  const reached = new Promise((resolve) => {
    arrive = resolve;
  });
  const wait = () => {
    arrive();
    return opened;
  };
  return { open, reached, wait };
}
