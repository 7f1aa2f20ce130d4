"use strict";
const body = document.querySelector("tbody");
const rows = [...body.rows];
const search = document.getElementById("search");
const headers = [...document.querySelectorAll("th")];

// Searching.

// Letters that are no plain letter with an accent.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const CODES = ["ac", "wa", "pe", "tle", "mle", "ole", "rte", "ce", "je"];
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[łøđðħıßæœþ]/g, (letter) => PLAIN[letter]);
const wordsOf = (text) => (fold(text).match(/\d+|\p{L}+/gu) ?? []).map((word) => word.replace(/^0+(?=\d)/, ""));
const isNumber = (word) => /^\d/.test(word);

let index;
const entryOf = (row) => {
  const name = wordsOf(row.querySelector("bdi").textContent);
  const others = [...row.querySelectorAll(".badge, td:last-child")].map((part) => part.textContent);
  return { name, who: [...name, ...wordsOf(row.cells[1].textContent)], rest: wordsOf(others.join(" ")), codes: wordsOf(row.dataset.codes) };
};

// A number is a whole number of the name or the id, or the start of a long one.
function fits(entry, word, isCode) {
  if (isNumber(word)) return entry.who.some((own) => own === word || (word.length > 3 && own.startsWith(word)));
  if (CODES.includes(word)) return entry.codes.includes(word) || (!isCode && entry.who.some((own) => own.startsWith(word)));
  return entry.who.some((own) => own.includes(word)) || entry.rest.some((own) => own.startsWith(word));
}

function filter() {
  const words = wordsOf(search.value);
  const capitals = search.value.match(/\b[A-Z]{2,3}\b/g)?.map(fold) ?? [];
  let shown = rows.map(() => true);
  if (words.length) {
    index ??= rows.map(entryOf);
    // "Student 10" is a name, and not any student whose id is 10.
    const isName = index.map((entry) => entry.name.join(" ") === words.join(" "));
    const goesByName = words.some(isNumber) && words.length > 1 && isName.includes(true);
    shown = goesByName ? isName : index.map((entry) => words.every((word) => fits(entry, word, capitals.includes(word))));
  }
  rows.forEach((row, at) => (row.hidden = !shown[at]));
  const count = shown.filter(Boolean).length;
  document.getElementById("shown").textContent = count < rows.length ? `${count} of ${rows.length}` : count;
}

// Sorting.

const collator = new Intl.Collator(undefined, { numeric: true });
let order = null;

function sort(column, ascending) {
  order = [column, ascending];
  const numeric = "numeric" in headers[column].dataset;
  headers.forEach((header) => header.removeAttribute("aria-sort"));
  headers[column].setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const key = (cell) => {
    const text = (cell.querySelector(".score, bdi") ?? cell).textContent.trim();
    const number = parseFloat(text.replace("−", "-"));
    return !numeric ? text : Number.isNaN(number) ? "" : number;
  };
  const compare = numeric ? (a, b) => a - b : collator.compare;
  const keyed = rows.map((row) => [key(row.cells[column]), row]);
  // An empty mark is not a zero, so it comes last either way.
  keyed.sort(([a], [b]) => (a === "") - (b === "") || (ascending ? compare(a, b) : compare(b, a)));
  body.replaceChildren();
  for (const [, row] of keyed) body.append(row);
}

// The history serves the Back button, and the session's storage the link back from a student's page.
// A browser may refuse either to a local file.

function remember() {
  const view = { search: search.value, order };
  try { history.replaceState(view, ""); } catch {}
  try { sessionStorage.setItem(location.pathname, JSON.stringify(view)); } catch {}
}

function restore() {
  let view = history.state;
  try { view = JSON.parse(sessionStorage.getItem(location.pathname)) ?? view; } catch {}
  if (!view) return;
  search.value = view.search;
  filter();
  if (view.order && headers[view.order[0]]) sort(...view.order);
}

search.addEventListener("input", () => { filter(); remember(); });
headers.forEach((header, column) =>
  header.addEventListener("click", () => {
    const sorted = header.getAttribute("aria-sort");
    sort(column, sorted ? sorted === "descending" : !("numeric" in header.dataset));
    remember();
  }),
);
restore();

// The heat map.

const tip = document.getElementById("tip");
const cursor = document.createElement("u");
for (const heat of document.querySelectorAll(".heat")) {
  const cases = [...heat.querySelector("template").content.children].map((name) => name.textContent);
  const lines = [...heat.querySelectorAll("a")];
  const verdictsOf = (line) => [...line.querySelectorAll("i")].flatMap((run) => Array(Number(run.style.flexGrow)).fill(run.dataset.v));
  let column = 0;

  const tell = (line, at, x, y) => {
    tip.hidden = false;
    tip.textContent = `${line.querySelector("bdi").textContent}\n${cases[at]}: ${verdictsOf(line)[at]}`;
    tip.style.left = `${Math.max(0, Math.min(x + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.min(y + 16, innerHeight - tip.offsetHeight - 8)}px`;
  };
  const point = (line) => {
    lines.forEach((other) => (other.tabIndex = other === line ? 0 : -1));
    cursor.style.setProperty("--at", column);
    line.querySelector(".strip").append(cursor);
    const box = cursor.getBoundingClientRect();
    tell(line, column, box.left, box.top + 4);
  };

  heat.addEventListener("mouseleave", () => (tip.hidden = true));
  heat.addEventListener("mousemove", (event) => {
    const strip = event.target.closest(".strip");
    tip.hidden = !strip;
    if (!strip) return;
    const box = strip.getBoundingClientRect();
    const share = Math.max(0, (event.clientX - box.left) / box.width);
    tell(strip.parentElement, Math.min(cases.length - 1, Math.floor(share * cases.length)), event.clientX, event.clientY);
  });
  heat.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && point(event.target));
  heat.addEventListener("focusout", () => { tip.hidden = true; cursor.remove(); });
  heat.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    let row = lines.indexOf(event.target);
    const failures = verdictsOf(event.target).flatMap((verdict, at) => (["AC", "not run"].includes(verdict) ? [] : [at]));
    switch (event.key.length === 1 ? event.key.toLowerCase() : event.key) {
      case "ArrowUp": row = Math.max(row - 1, 0); break;
      case "ArrowDown": row = Math.min(row + 1, lines.length - 1); break;
      case "ArrowLeft": column = Math.max(column - 1, 0); break;
      case "ArrowRight": column = Math.min(column + 1, cases.length - 1); break;
      case "Home": column = 0; break;
      case "End": column = cases.length - 1; break;
      case "n": column = failures.find((at) => at > column) ?? column; break;
      case "p": column = failures.findLast((at) => at < column) ?? column; break;
      case "Escape": tip.hidden = true; return;
      default: return;
    }
    event.preventDefault();
    lines[row].focus();
    point(lines[row]);
  });
}
