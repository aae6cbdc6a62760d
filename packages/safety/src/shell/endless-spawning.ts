import { forEachChild, type SyntaxNode } from "unbash";

function hasNode(node: SyntaxNode, isSought: (node: SyntaxNode) => boolean): boolean {
  let isFound = isSought(node);
  forEachChild(node, (child) => {
    isFound ||= hasNode(child, isSought);
  });
  return isFound;
}

const isBackground = (node: SyntaxNode) =>
  (node.type === "Statement" && node.background === true) || node.type === "Coproc";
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
  const waited = commands.findLastIndex(
    ({ command, background }) => !background && getName(command) === "wait",
  );
  const isDetached = (node: SyntaxNode) =>
    getName(node) === "disown" ||
    (/^(?:Subshell|Pipeline)$/.test(node.type) && hasNode(node, isBackground));
  return commands.some((statement, at) =>
    hasNode(statement, at > waited ? isBackground : isDetached),
  );
}

/** Whether a function starts itself in the background or in a pipeline, or an endless loop starts jobs that it never waits for. */
export function spawnsEndlessly(node: SyntaxNode): boolean {
  switch (node.type) {
    case "Function": {
      const callsItself = (inner: SyntaxNode) => getName(inner) === node.name.value;
      return hasNode(node.body, (inner) =>
        isBackground(inner)
          ? hasNode(inner, callsItself)
          : inner.type === "Pipeline" &&
            inner.commands.length > 1 &&
            inner.commands.some(callsItself),
      );
    }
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
