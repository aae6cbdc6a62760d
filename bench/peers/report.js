const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const mean = (numbers) => sum(numbers) / numbers.length;
const quantile = (numbers, share) =>
  numbers.toSorted((a, b) => a - b)[Math.ceil(share * numbers.length) - 1];
const recallOf = (answers) => (100 * mean(answers.map(({ recall }) => recall))).toFixed(1);
const answersOf = ({ runs }) => runs.flatMap(({ answers }) => answers);
const messagesOf = ({ runs }) => sum(runs.map(({ messages }) => messages));

function table(columns, rows) {
  return [["System", ...columns], ["---", ...columns.map(() => "---:")], ...rows]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

function overall(results) {
  const rows = results.map((result) => {
    const answers = answersOf(result);
    const times = answers.map(({ ms }) => ms);
    return [
      result.name,
      recallOf(answers),
      mean(answers.map(({ characters }) => characters)).toFixed(0),
      quantile(times, 0.5).toFixed(1),
      quantile(times, 0.95).toFixed(1),
      ((1000 * messagesOf(result)) / sum(result.runs.map(({ ingestMs }) => ingestMs))).toFixed(0),
    ];
  });
  return table(["Recall@10 (%)", "Characters", "Median ms", "p95 ms", "Ingest (messages/s)"], rows);
}

function byKind(results) {
  const ofKind = (result, kind) => answersOf(result).filter((answer) => answer.kind === kind);
  const kinds = [...new Set(answersOf(results[0]).map(({ kind }) => kind))].sort();
  return table(
    kinds.map((kind) => `Kind ${kind} (n=${ofKind(results[0], kind).length})`),
    results.map((result) => [result.name, ...kinds.map((kind) => recallOf(ofKind(result, kind)))]),
  );
}

export function report(results, versions) {
  const [first] = results;
  const packages = Object.entries(versions).map((entry) => entry.join(" "));
  return [
    `Conversations: ${first.runs.length}. Messages: ${messagesOf(first)}. Questions: ${answersOf(first).length}.`,
    overall(results),
    "Recall@10 (%) by kind of question:",
    byKind(results),
    `Versions: ${packages.join(", ")}; Node.js ${process.versions.node}.`,
  ].join("\n\n");
}
