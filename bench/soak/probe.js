// Loaded into the gateway, to say what it holds once the garbage is gone.
process.on("message", () => {
  globalThis.gc();
  process.send({ ...process.memoryUsage(), handles: process.getActiveResourcesInfo().length });
});
