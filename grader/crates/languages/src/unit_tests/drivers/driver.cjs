// Runs a teacher's files under `node:test` in one process, and reports each test as `protocol.rs`
// describes. Reporters hear of a test too late to tell which one crashed, so hooks do the work.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { Worker } = require("node:worker_threads");
const { beforeEach, afterEach } = require("node:test");

const MS_TO_LOAD = 5000;
const LONGEST_MESSAGE = 2000;
const sources = process.env.SALTO_SOURCES.split(":");
const [first, ...lines] = fs.readFileSync(".salto-tests", "utf8").split("\n");
fs.unlinkSync(".salto-tests");
const [cpuMs, wallMs, mode] = first.split(" ");
const tokens = new Map(lines.map((line) => [line.slice(line.indexOf(" ") + 1), line.split(" ")[0]]));
const file = fs.openSync(".salto-report", "a");
const { writeSync } = fs;
const { cpuUsage, reallyExit } = process;

function emit(kind, name, text = "") {
  const { user, system } = cpuUsage();
  const escaped = String(text).replaceAll(process.cwd() + "/", "").slice(0, LONGEST_MESSAGE)
    .replaceAll("\\", "\\\\").replaceAll("\n", "\\n");
  writeSync(file, `${kind}\t${user + system}\t${name}\t${escaped}\n`);
}

// A loop that never yields can be stopped only from another thread. It sees a count of the steps
// begun, and the extra time that the current one gets.
const progress = new Int32Array(new SharedArrayBuffer(8));
function watch() {
  const { progress, cpuMs, wallMs } = require("node:worker_threads").workerData;
  const cpu = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
  for (;;) {
    const [step, cpuStart, wallStart] = [Atomics.load(progress, 0), cpu(), performance.now()];
    while (Atomics.wait(progress, 0, step, 50) === "timed-out") {
      if (cpu() - cpuStart > cpuMs + progress[1]) process.kill(process.pid, "SIGPROF");
      if (performance.now() - wallStart > wallMs + progress[1]) process.kill(process.pid, "SIGALRM");
    }
  }
}
new Worker(`(${watch})()`, { eval: true, workerData: { progress, cpuMs: +cpuMs, wallMs: +wallMs } }).unref();

function begin(kind, name) {
  emit(kind, name);
  progress[1] = kind === "start" ? 0 : MS_TO_LOAD;
  Atomics.add(progress, 0, 1);
  Atomics.notify(progress, 0);
}

function explain(thrown) {
  const error = thrown?.code === "ERR_TEST_FAILURE" ? thrown.cause ?? thrown : thrown;
  const isAssertion = error?.code === "ERR_ASSERTION" || typeof error === "string";
  const frames = [...String(error?.stack).matchAll(/^ +at .*?([^/]+):(\d+):\d+\)?$/gm)]
    .filter(([, name]) => sources.includes(name)).slice(0, 4)
    .map(([, name, line]) => `\n  at ${name}, line ${line}`);
  return [isAssertion ? "fail" : "error", (isAssertion ? error.message ?? error : String(error)) + frames.join("")];
}

// A subtest is part of its test, which fails if it does.
const open = new Map();
const nameOf = (test) => test.fullName.replace(/[\n\t]/g, " ");

beforeEach((test) => {
  const name = nameOf(test);
  if ([...open.keys()].some((outer) => name.startsWith(outer + " > "))) return;
  if ((tokens.get(name) ?? (mode === "only" ? "-" : "")) === "-") throw new Error("not in the plan");
  const state = { isSkipped: false };
  const { skip } = test;
  test.skip = (...reason) => ((state.isSkipped = true), skip.apply(test, reason));
  open.set(name, state);
  begin("start", name);
});

afterEach((test) => {
  const name = nameOf(test);
  const state = open.get(name);
  if (!state) {
    for (const [outer, own] of open) if (name.startsWith(outer + " > ") && !test.passed) own.error ??= test.error;
    return;
  }
  open.delete(name);
  if (state.isSkipped) emit("skip", name);
  else if (test.passed && !state.error) emit("pass", name, tokens.get(name));
  else emit(...((kind, message) => [kind, name, message])(...explain(state.error ?? test.error)));
  if (!open.size) begin("enter", "");
});

begin("enter", "");
(async () => {
  for (const name of process.argv.splice(2)) {
    try {
      await import(pathToFileURL(path.resolve(name)));
    } catch (error) {
      emit("broken", "", explain(error)[1]);
    }
  }
  // Tests run in the order in which they were declared, so this one is last.
  require("node:test").test("", { skip: true }).then(() => {
    emit("end", "");
    reallyExit.call(process, 0);
  });
})();
