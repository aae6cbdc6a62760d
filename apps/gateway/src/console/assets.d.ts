/** The files in `assets`, by name. `pack-assets.js` writes this module. */
export const assets: Readonly<Record<string, string>>;
