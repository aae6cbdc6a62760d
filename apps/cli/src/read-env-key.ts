/** The key in `KEELSON_KEY`, without the line break that a file or a paste leaves after it. */
export const readEnvKey = () => process.env.KEELSON_KEY?.trim();
