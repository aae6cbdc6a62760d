import { forEachChild, type Statement, type SyntaxNode } from "unbash";

const MAX_FUNCTIONS = 50;

function hasNode(node: SyntaxNode, isSought: (node: SyntaxNode) => boolean): boolean {
  let isFound = isSought(node);
  forEachChild(node, (child) => {
    isFound ||= hasNode(child, isSought);
  });
  return isFound;
}

const isBackground = (node: SyntaxNode) =>
  (node.type === "Statement" && node.background === true) ||
  node.type === "Coproc" ||
  (node.type === "Command" &&
    getName(node) === "setsid" &&
    /^(?:-f|--fork)$/.test(node.args[0]?.text ?? ""));
const getName = (node: SyntaxNode) => (node.type === "Command" ? (node.name?.value ?? "") : "");

/** Whether a loop's condition could come out differently in a later round. */
const mayChange = (node: SyntaxNode) =>
  /Expansion$/.test(node.type) ||
  (node.type === "ArithmeticCommand" && /[a-z_]/i.test(node.body)) ||
  (node.type === "TestUnary" && !/^-[nz]$/.test(node.operator)) ||
  (node.type === "Command" &&
    (!/(?:^|\/)(?:true|false|:|\[|test|echo|sleep)$/.test(getName(node)) ||
      node.args.some(({ text }) => /^-[defsS]$/.test(text))));

/** Whether a round of a loop leaves a job running. `wait` collects only the jobs of its own shell. */
function leavesJob({ commands }: Extract<SyntaxNode, { type: "CompoundList" }>): boolean {
  if (
    commands.some(
      ({ command, background }) => !background && /^(?:break|exit|return)$/.test(getName(command)),
    )
  )
    return false;
  const skipped = commands.findIndex(({ command }) => getName(command) === "continue");
  const jobs = commands.filter((statement) => hasNode(statement, isBackground)).length;
  // With an argument, `wait` collects one job.
  const waited = commands.findLastIndex(
    ({ command, background }, at) =>
      !background &&
      (skipped === -1 || at < skipped) &&
      command.type === "Command" &&
      getName(command) === "wait" &&
      (command.args.length === 0 ||
        (jobs === 1 && /^(?:-n$|"?\$)/.test(command.args[0]?.text ?? ""))),
  );
  const isDetached = (node: SyntaxNode) =>
    getName(node) === "disown" ||
    (/^(?:Subshell|Pipeline)$/.test(node.type) && hasNode(node, isBackground));
  return commands.some((statement, at) =>
    hasNode(statement, at > waited ? isBackground : isDetached),
  );
}

/** Whether a function leads back to itself through a job or a pipeline, directly or by way of one that is defined beside it. */
function hasForkingFunction(statements: readonly Statement[]): boolean {
  const functions = statements
    .flatMap(({ command }) => (command.type === "Function" ? command : []))
    .slice(0, MAX_FUNCTIONS);
  return functions.some(({ name, body }) => {
    const callers = functions.filter((other) =>
      hasNode(other.body, (inner) => getName(inner) === name.value),
    );
    const leadsBack = (inner: SyntaxNode) =>
      getName(inner) === name.value || callers.some((other) => other.name.value === getName(inner));
    return hasNode(body, (inner) =>
      isBackground(inner)
        ? hasNode(inner, leadsBack)
        : inner.type === "Pipeline" && inner.commands.length > 1 && inner.commands.some(leadsBack),
    );
  });
}

/** Whether a function multiplies itself, or an endless loop starts jobs that it never waits for. */
export function spawnsEndlessly(node: SyntaxNode): boolean {
  switch (node.type) {
    case "Script":
    case "CompoundList":
      return hasForkingFunction(node.commands);
    case "While":
      return !hasNode(node.clause, mayChange) && leavesJob(node.body);
    case "ArithmeticFor":
      return (
        (node.test === undefined ||
          (node.test.type === "ArithmeticWord" && /^[1-9]/.test(node.test.value))) &&
        leavesJob(node.body)
      );
    default:
      return false;
  }
}
