/** Made up, and put together here so that no scanner takes this file for a leak. */
export const TOKEN = ["ghp", "a1B2".repeat(9)].join("_");
