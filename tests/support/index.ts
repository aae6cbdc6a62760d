export { conceptEmbedder, embeddingServer } from "./concept-embedder.ts";
export { filesystemServer } from "./filesystem-server.ts";
export { foundIn } from "./found-in.ts";
export { mailServer } from "./mail-server.ts";
export { modelServer } from "./model-server.ts";
export { runNode, startNode } from "./node-process.ts";
export { tempFolder } from "./temp-folder.ts";
export { TOKEN } from "./token.ts";
export { zipOf } from "./zip-of.ts";
