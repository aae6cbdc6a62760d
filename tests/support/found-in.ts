import { runNode } from "./node-process.ts";

const SCAN = `const [folder, ...texts] = process.argv.slice(1);
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
  const bytes = files.filter((file) => fs.statSync(file).isFile()).map((file) => fs.readFileSync(file, "latin1").toLowerCase());
  console.log(JSON.stringify(texts.filter((text) => bytes.some((all) => all.includes(text.toLowerCase())))))`;

/**
 * Which of these ASCII texts are among the bytes of a folder's files, in any case. Another process
 * reads them, since closing a database's file here would drop this process's locks on it.
 */
export async function foundIn(folder, texts) {
  return JSON.parse((await runNode(["-e", SCAN, folder, ...texts])).stdout);
}
