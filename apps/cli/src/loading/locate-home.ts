/** As `resolveHome` does it, which is in a script that has not been loaded yet. The path may be relative. */
export const locateHome = (env: Readonly<Record<string, string | undefined>>) =>
  (env.KEELSON_HOME || "~/.keelson").replace(/^~(?=$|\/)/, () =>
    process.getBuiltinModule("node:os").homedir(),
  );
