import { createRequire } from "node:module";
import { runNode } from "./node-process.ts";

const SQLITE = createRequire(new URL("../../packages/database/", import.meta.url)).resolve(
  "better-sqlite3",
);

const SCAN = `const [folder, ...texts] = process.argv.slice(1);
  const inflate = (bytes) => {
    try { return zlib.inflateSync(bytes, { finishFlush: zlib.constants.Z_SYNC_FLUSH }); } catch {}
  };
  // A stream that is cut short by the end of a page is read as far as it goes.
  function* inflateStreams(bytes) {
    for (const header of ["789c", "7801"])
      for (let at = -1; (at = bytes.indexOf(header, at + 1, "hex")) >= 0; )
        for (let length = 4096; length >= 128; length /= 2) {
          const text = inflate(bytes.subarray(at, at + length));
          if (text) { yield text; break; }
        }
  }
  // From a copy, because opening the store itself could merge its log.
  function readCompressedRows(file) {
    const copy = path.join(fs.mkdtempSync(path.join(os.tmpdir(), "found-in-")), "copy");
    for (const end of ["", "-wal"]) if (fs.existsSync(file + end)) fs.copyFileSync(file + end, copy + end);
    const database = new (require(${JSON.stringify(SQLITE)}))(copy);
    const has = database.prepare("select 1 from pragma_table_info('event_payloads') where name = 'compressed'").get();
    const rows = has ? database.prepare("select compressed from event_payloads where compressed not null").pluck().all() : [];
    fs.rmSync(path.dirname(copy), { recursive: true });
    return rows.map((row) => zlib.inflateSync(row));
  }
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
  const contents = files.filter((file) => fs.statSync(file).isFile()).flatMap((file) => {
    const bytes = fs.readFileSync(file);
    const rows = bytes.toString("latin1", 0, 15) === "SQLite format 3" ? readCompressedRows(file) : [];
    return [bytes, ...inflateStreams(bytes), ...rows].map((some) => some.toString("latin1").toLowerCase());
  });
  console.log(JSON.stringify(texts.filter((text) => contents.some((all) => all.includes(text.toLowerCase())))))`;

/**
 * Which of these ASCII texts are among the bytes of a folder's files, in any case, as they are or
 * compressed. Another process reads them, since closing a database's file here would drop this
 * process's locks on it.
 */
export async function foundIn(folder, texts) {
  return JSON.parse((await runNode(["-e", SCAN, folder, ...texts])).stdout);
}
