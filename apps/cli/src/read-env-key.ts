/** The key in `KEELSON_KEY`, without the line break that a file or a paste leaves after it. */
export const readEnvKey = (env = process.env) => env.KEELSON_KEY?.trim();
