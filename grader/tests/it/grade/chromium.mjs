// Drives headless Chromium over its debugging pipe, with real key presses.
import { spawn } from "node:child_process";

const KEY_CODES = { Tab: 9, Enter: 13, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

export async function launch(profile) {
  const flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--disable-component-update", "--no-first-run"];
  const browser = spawn("chromium", [...flags, "--remote-debugging-pipe", `--user-data-dir=${profile}`, "about:blank"], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const [waiting, errors] = [new Map(), []];
  let [last, unread, sessionId, onLoad] = [0, "", undefined, () => {}];
  browser.stdio[4].setEncoding("utf8").on("data", (chunk) => {
    const messages = (unread + chunk).split("\0");
    unread = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) {
      waiting.get(message.id)?.(message);
      if (message.method === "Page.frameStoppedLoading") onLoad();
      if (message.method === "Runtime.exceptionThrown") errors.push(message.params.exceptionDetails);
    }
  });
  const send = (method, params = {}) =>
    new Promise((resolve, reject) => {
      waiting.set(++last, ({ result, error }) => (error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result)));
      browser.stdio[3].write(JSON.stringify({ id: last, method, params, sessionId }) + "\0");
    });
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  await Promise.all([send("Page.enable"), send("Runtime.enable"), send("Emulation.setFocusEmulationEnabled", { enabled: true })]);

  const page = {
    send,
    errors,
    // Calls `code` in the page.
    async run(code, ...args) {
      const { result, exceptionDetails } = await send("Runtime.evaluate", { expression: `(${code})(...${JSON.stringify(args)})`, returnByValue: true, awaitPromise: true });
      if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
      return result.value;
    },
    // Does `action`, and waits until the page whose address has `name` is loaded.
    async arrive(name, action) {
      await action();
      const isThere = (name) => document.readyState === "complete" && decodeURI(location.href).includes(name);
      while (!(await page.run(isThere, name).catch(() => false))) {
        await new Promise((resolve) => { onLoad = resolve; setTimeout(resolve, 100); });
      }
    },
    open: (path) => page.arrive(path, () => send("Page.navigate", { url: `file://${path}` })),
    async press(...keys) {
      for (const key of keys) {
        const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
        const event = { key, windowsVirtualKeyCode: KEY_CODES[key] };
        await send("Input.dispatchKeyEvent", { type: "keyDown", text, ...event });
        await send("Input.dispatchKeyEvent", { type: "keyUp", ...event });
      }
    },
    resize: (width, height = 900) => send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false }),
    emulate: (scheme, media = "screen") => send("Emulation.setEmulatedMedia", { media, features: [{ name: "prefers-color-scheme", value: scheme }] }),
    async close() {
      const ended = new Promise((resolve) => browser.on("exit", resolve));
      sessionId = undefined;
      send("Browser.close").catch(() => {});
      await ended;
    },
  };
  return page;
}
