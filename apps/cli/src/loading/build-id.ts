declare const BUILD_ID: string;

/** The hash in the names of the scripts, which `bundle.js` fills in. */
export const getBuildId = () => BUILD_ID;
