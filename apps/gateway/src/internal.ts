// For Keelson's other packages. What is not in the index may change in any release.

export * from "./index.js";
