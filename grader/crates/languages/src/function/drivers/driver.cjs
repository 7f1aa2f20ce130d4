// The driver for JavaScript: loads the submission, makes the call, and writes the report.
"use strict";
const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

const NO_SUCH_FUNCTION = "no such function";
const build = path.dirname(__dirname);
const resultPath = path.resolve(".salto-result");
const call = fs.readFileSync(".salto-call");
let position = 0;

function readLine() {
  const start = position;
  position = call.indexOf("\n", start) + 1;
  return call.toString("utf8", start, position - 1);
}

/** Takes one type off the front of `codes`. */
function parseType(codes) {
  const type = { code: codes.shift(), inner: [] };
  if (type.code === "(") {
    while (codes[0] !== ")") type.inner.push(parseType(codes));
    codes.shift();
  }
  if (type.code === "{") type.inner.push(parseType(codes));
  if (type.code === "{" || type.code === "[") type.inner.push(parseType(codes));
  return type;
}

function readInteger() {
  position += 8;
  const value = call.readInt32LE(position - 4) * 2 ** 32 + call.readUInt32LE(position - 8);
  return Number.isSafeInteger(value) ? value : call.readBigInt64LE(position - 8);
}

function readValue({ code, inner }) {
  if (code === "(") return inner.map(readValue);
  if (code === "f") return call.readDoubleLE((position += 8) - 8);
  const number = readInteger();
  if (code === "i" || code === "l") return number;
  if (code === "b") return number !== 0;
  if (code === "s") return call.toString("utf8", position, (position += number));
  const items = [];
  while (items.length < number) items.push(code === "[" ? readValue(inner[0]) : inner.map(readValue));
  if (code === "[") return items;
  return inner[0].code === "s" ? Object.fromEntries(items) : new Map(items);
}

/** `value` as a Python literal. `type` tells a tuple from a list, and what an object's keys are. */
function literal(value, type, outer = []) {
  if (value === null || value === undefined) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object") return String(value);
  if (outer.includes(value)) return "...";
  const within = [...outer, value];
  const inner = (item, index) => literal(item, type?.inner[index], within);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const isTuple = type?.code === "(";
    const items = Array.from(value, (item, index) => inner(item, isTuple ? index : 0)).join(", ");
    return isTuple ? `(${items}${value.length === 1 ? "," : ""})` : `[${items}]`;
  }
  if (value instanceof Set) return value.size ? `{${Array.from(value, (item) => inner(item, 0)).join(", ")}}` : "set()";
  const hasBareKeys = !(value instanceof Map) && type?.code === "{" && "ilfb".includes(type.inner[0].code);
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(([key, item]) => `${hasBareKeys ? key : inner(key, 0)}: ${inner(item, 1)}`).join(", ")}}`;
}

function describe(error) {
  if (!(error instanceof Error)) return `raises Error *: ${String(error)}`;
  const lines = String(error.stack).split("\n");
  const own = lines.filter((line) => !/^\s+at /.test(line) || (line.includes(build) && !/\.salto\/|eval|saltoScope/.test(line)));
  console.error(own.join("\n").replaceAll(`${build}/`, "").replace(/(file:\/\/)?\.salto-([^:]*)\.[cm]js/g, "$2"));
  if (error.message === "Maximum call stack size exceeded") return `raises RecursionError: ${error.message}`;
  const names = new Set(error.name === "Error" ? [] : [String(error.name).replace(/\W/g, "")]);
  for (let kind = error.constructor; kind?.name; kind = Object.getPrototypeOf(kind)) names.add(kind.name);
  // Only the submission throws a plain Error, and it has no other way to say what kind it means.
  if (names.size === 1 && !error.code) names.add("*");
  return `raises ${[...names].join(" ")}: ${error.message}`;
}

/** Loads `file` with no input and no output. Gives a function that evaluates code in its scope. */
async function load(file) {
  const { readFileSync, readSync } = fs;
  const { exit } = process;
  const refuse = () => {
    throw new Error("not while the submission is being loaded");
  };
  const exceptInput = (read) => (source, ...rest) => (source === 0 || source === "/dev/stdin" ? refuse() : read(source, ...rest));
  Object.assign(fs, { readFileSync: exceptInput(readFileSync), readSync: exceptInput(readSync) });
  process.exit = refuse;
  process.stdout.write = () => true;
  globalThis.saltoTry = (compute) => {
    try {
      return compute();
    } catch {
      return []; // It can be taken apart both as an array and as an object.
    }
  };
  try {
    const exported = file.endsWith(".mjs") ? await import(pathToFileURL(file)) : require(file);
    return { exported, evaluate: globalThis.saltoScope };
  } finally {
    Object.assign(fs, { readFileSync, readSync });
    process.exit = exit;
    delete process.stdout.write;
  }
}

function findFunction({ exported, evaluate }, name) {
  const variable = (wanted) => globalThis.saltoTry(() => evaluate(wanted));
  const declared = variable(name);
  if (typeof declared === "function" && !String(declared).includes("[native code]")) return declared;
  const owners = [exported, exported?.default, variable("Solution"), ...Object.values(exported ?? {})];
  for (const owner of owners) {
    if (typeof owner === "function" && owner.name === name) return owner;
    const receiver = typeof owner?.prototype?.[name] === "function" ? new owner() : owner;
    if (typeof receiver?.[name] === "function") return receiver[name].bind(receiver);
  }
  return undefined;
}

async function makeCall() {
  const [name, parameters, result] = [readLine(), readLine(), readLine()];
  const rows = fs.readFileSync(path.join(__dirname, "functions.txt"), "utf8").split("\n");
  const [, spelling, file] = rows.map((row) => row.split("\t")).find((row) => row[0] === name) ?? [];
  if (!file) return NO_SUCH_FUNCTION;
  let submission;
  try {
    submission = await load(path.join(build, file));
  } catch (error) {
    return `before the call ${describe(error)}`;
  }
  try {
    if (!name) {
      Object.assign(globalThis, { True: true, False: false, None: null }, globalThis.saltoTry(() => ({ ...submission.exported })));
      // Without the semicolon, a call that starts with a bracket would continue the line before it.
      const code = call.toString("utf8", position).trim().replace(/\n(?=[[(].*$)/, "\n;");
      return literal(await submission.evaluate(code));
    }
    const found = findFunction(submission, spelling);
    if (!found) return NO_SUCH_FUNCTION;
    const value = await found(...readValue(parseType([...parameters])));
    return literal(value, parseType([...result]));
  } catch (error) {
    return describe(error);
  }
}

makeCall().then((report) => {
  fs.writeFileSync(resultPath, report);
  process.exit(0);
});
