// Uses the report of `browser.rs` as a teacher and a student would. Arguments: the report, a scratch folder.
import assert from "node:assert/strict";
import { launch } from "./chromium.mjs";

const [out, profile] = process.argv.slice(2);
setTimeout(() => { console.error("the browser does not answer"); process.exit(1); }, 240_000).unref();
const page = await launch(profile);

const names = () => page.run(() => [...document.querySelectorAll("tbody tr:not([hidden]) bdi")].map((name) => name.textContent).join(", "));
const texts = (selector) => page.run((selector) => [...document.querySelectorAll(selector)].map((part) => part.textContent), selector);
const tip = async () => (await texts("#tip:not([hidden])"))[0];

async function search(text) {
  await page.run(() => document.getElementById("search").select());
  await page.run(() => document.getElementById("search").focus());
  await page.send("Input.insertText", { text });
  return names();
}

async function tabTo(selector, text = "") {
  for (let presses = 0; presses < 200; presses++) {
    await page.press("Tab");
    const isThere = (selector, text) => document.activeElement.matches(selector) && document.activeElement.textContent.includes(text);
    if (await page.run(isThere, selector, text)) return;
  }
  assert.fail(`the keyboard never reaches ${selector} ${text}`);
}

// In the page: texts with a contrast under 4.5, and failures in the heat map with one under 3 against a pass.
function faintParts() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of ["#fff", ...layers]) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const linear = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => (byte <= 10 ? byte / 3294 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
  };
  const behind = (part) => (part ? [...behind(part.parentElement), getComputedStyle(part).backgroundColor] : []);
  const contrast = (a, b) => Math.max(luminance(a) / luminance(b), luminance(b) / luminance(a));
  const hasText = (part) => [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  // A bar's count stands above the bar.
  const ground = (part) => behind(part.closest(".bin") ?? part);
  const faint = [...document.querySelectorAll("body :not(script)")].filter(hasText).filter((part) => contrast(ground(part), [...ground(part), getComputedStyle(part).color]) < 4.5);
  const pass = document.querySelector(".strip .ac");
  const failures = [...document.querySelectorAll(".strip i:not(.ac, .none)")].filter((part) => contrast(behind(part), behind(pass)) < 3);
  return [...new Set([...faint, ...failures].map((part) => `${part.tagName}.${part.className}`))];
}

// In the page: the elements that have more to show than they have room for.
function clippedParts(selector) {
  const isClipped = (part) => part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 2;
  return [...document.querySelectorAll(selector)].filter(isClipped).map((part) => `${part.textContent.slice(0, 60)}: ${part.scrollWidth} × ${part.scrollHeight} in ${part.clientWidth} × ${part.clientHeight}`);
}

try {
  await page.resize(1280);
  await page.open(`${out}/index.html`);
  assert.equal(await names(), "Student 1, Student 2, Student 3, Student 4, Student 10, Student 11, Student 100, Łukasz Placeholder");
  assert.deepEqual(await page.run(() => performance.getEntriesByType("resource").length), 0);
  assert.deepEqual(await page.run(clippedParts, "td, .attention, .attention ul, .names"), []);

  assert.equal(await search("Student 10"), "Student 10");
  assert.equal(await search("lukasz"), "Łukasz Placeholder");
  assert.equal(await search("run-time"), "Student 11");
  assert.equal(await search("WA"), "Student 2, Student 3, Student 4, Student 10");

  await tabTo("th button", "Total");
  await page.press("Enter");
  const sorted = "Student 10, Student 2, Student 3, Student 4";
  assert.equal(await names(), sorted);
  await tabTo("tbody a");
  await page.arrive("students/", () => page.press("Enter"));
  await page.arrive("index.html", () => page.run(() => history.back()));
  assert.equal(await names(), sorted, "Back keeps the sort and the filter");
  await page.open(`${out}/students/Student-2.html`);
  await tabTo("nav a", "The class");
  await page.arrive("index.html", () => page.press("Enter"));
  assert.equal(await names(), sorted, "so does the link to the class");

  assert.deepEqual(await texts(".card:not(.identical) .shared .names"), ["Student 2Student 10"]);
  assert.match((await texts(".shared pre"))[0], /^-1 1/);
  assert.deepEqual(await texts(".identical .names"), ["Student 1Łukasz Placeholder"]);

  await tabTo(".heat a");
  await page.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight");
  assert.equal(await tip(), "Student 10\n2: AC");
  await page.press("n");
  assert.equal(await tip(), "Student 10\n10: WA");
  await page.arrive("Student-10.html", () => page.press("Enter"));

  await page.open(`${out}/feedback/Student-3.html`);
  assert.equal((await texts(".cases li")).length, 12, "every failing case is named in the text");
  await tabTo(".chips a", "11 WA");
  await page.press("Enter");
  assert.match((await texts(":target"))[0], /^secret case 11 wrong answer/);
  assert.deepEqual(await texts("mark"), ["90", "ninety"]);
  assert.deepEqual(await page.run(clippedParts, "pre.output"), []);

  for (const file of ["index.html", "students/Student-2.html", "feedback/Student-3.html", "students/Student-11.html", "students/Student-100.html"]) {
    await page.open(`${out}/${file}`);
    const background = () => page.run(() => getComputedStyle(document.body).backgroundColor);
    for (const [scheme, colour] of [["light", "rgb(244, 245, 248)"], ["dark", "rgb(14, 17, 23)"]]) {
      await page.emulate(scheme);
      assert.equal(await background(), colour);
      assert.deepEqual(await page.run(faintParts), [], `${file}, ${scheme}`);
    }
    await page.emulate("dark", "print");
    await page.resize(720);
    assert.equal(await background(), "rgb(255, 255, 255)");
    assert.deepEqual(await page.run(clippedParts, "pre, .scroll, td, main"), [], `${file} in print`);
    await page.emulate("light");
    await page.resize(390);
    assert.ok(await page.run(() => document.documentElement.scrollWidth <= innerWidth), `${file} fits a phone`);
    await page.resize(1280);
  }
  assert.deepEqual(page.errors, []);
} finally {
  await page.close();
}
