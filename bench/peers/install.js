import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const here = import.meta.dirname;
export const inVenv = (program) => join(here, ".venv", "bin", program);

const read = (...path) => readFileSync(join(here, ...path), "utf8");
const run = (program, ...args) => execFileSync(program, args, { cwd: here, stdio: [0, 2, 2] });
const prints = (text, program, ...args) =>
  spawnSync(program, args, { cwd: here, encoding: "utf8" }).stdout?.trim() === text;

function installNodePackages() {
  const { dependencies } = JSON.parse(read("package.json"));
  const isInstalled = ([name, version]) =>
    existsSync(join(here, "node_modules", name, "package.json")) &&
    JSON.parse(read("node_modules", name, "package.json")).version === version;
  if (!Object.entries(dependencies).every(isInstalled)) {
    // The ONNX runtime's install script only fetches GPU libraries, and Mem0's other peer
    // dependencies serve providers that are not used here.
    const flags = ["--ignore-scripts", "--legacy-peer-deps", "--no-package-lock"];
    run("npm", "install", "--prefix", ".", ...flags, "--no-audit", "--no-fund");
  }
  if (!existsSync(join(here, "node_modules/better-sqlite3/build/Release/better_sqlite3.node")))
    run("npm", "rebuild", "--prefix", ".", "better-sqlite3");
  return dependencies;
}

function findPython() {
  const candidates = [process.env.PYTHON, "python3", "python3.14", "python3.13", "python3.12"];
  const check = "import sys; print(sys.version_info >= (3, 12))";
  const python = candidates.find((each) => each && prints("True", each, "-c", check));
  if (!python) throw new Error("Alice needs Python 3.12 or later. Set PYTHON to its path.");
  return python;
}

function installAlice() {
  const [name, version] = read("requirements.txt").trim().split("==");
  const check = `from importlib.metadata import version; print(version("${name}"))`;
  if (!prints(version, inVenv("python"), "-c", check)) {
    run(findPython(), "-m", "venv", "--clear", ".venv");
    run(inVenv("python"), "-m", "pip", "install", "--quiet", "-r", "requirements.txt");
  }
  return { [name]: version };
}

/** Installs what is missing, and returns the version of each package. */
export const install = () => ({ ...installAlice(), ...installNodePackages() });
