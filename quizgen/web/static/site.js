// Keys, keeping what is typed, moving about a grid, and stepping a window. Every page works without this.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
document.documentElement.classList.add("scripted");

function keyOf(event) {
  if (event.key === "؟") return "?";
  // On an Arabic layout, a letter goes by its place on the keyboard.
  if (/^[^\x00-\x7f]+$/.test(event.key) && event.code.startsWith("Key")) return event.code.slice(3).toLowerCase();
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.defaultPrevented) return;
  // A held key must not answer the next question too.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  if (event.repeat) return;
  const key = keyOf(event);
  if (key === "Enter" && target.matches("a, button, summary, input, select, textarea")) return;
  const typing = target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  const fields = all(".sitting input:not([type])");
  if (typing && (target.hasAttribute("data-words") || fields.some((field) => field.value))) return;
  const control = all("[data-key]").find((each) => each.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  if (!(control.matches("button[name]") && bounced(key))) control.click();
});

// Whether this key was pressed a moment ago, perhaps on the page before.
function bounced(key) {
  const last = JSON.parse(sessionStorage.getItem("key"));
  sessionStorage.setItem("key", JSON.stringify({ key, time: Date.now() }));
  return last?.key === key && Math.abs(Date.now() - last.time) < 400;
}

// Changing the language, or owning up to a guess, loads the page again, so what has been typed is carried over.
const inputs = all("main input:not([type=hidden], [readonly]), main select, main textarea");
const ticked = (input) => input.matches("[type=checkbox], [type=radio]");
// The menus of a matching share their name.
const nameOf = (input) => `${input.name} ${ticked(input) ? input.value : inputs.filter((each) => each.name === input.name).indexOf(input)}`;
const stateOf = (input) => (ticked(input) ? "checked" : "value");
function carry(to) {
  const typed = Object.fromEntries(inputs.map((input) => [nameOf(input), input[stateOf(input)]]));
  sessionStorage.setItem("carried", JSON.stringify({ to, typed }));
}
for (const link of all("a.language")) link.addEventListener("click", () => carry(link.href));
// Only this notice means that the same question is still open.
for (const form of all("#guess")) {
  form.addEventListener("submit", () => carry(`${location.origin}${location.pathname}?notice=guessed`));
}
const carried = JSON.parse(sessionStorage.getItem("carried"));
sessionStorage.removeItem("carried");
if (carried && location.href.startsWith(carried.to)) {
  for (const input of inputs) input[stateOf(input)] = carried.typed[nameOf(input)] ?? input[stateOf(input)];
}

// The server counts a form once. This only spares the learner its notice after a double click.
for (const form of all("form.sitting")) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < 1500) event.preventDefault();
    else sentAt = event.timeStamp;
  });
  // A mouse's double click can be slower than the moment for which site.css holds the page still.
  form.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button:not([type=button]), a")) event.preventDefault();
  });
}

// In a question in parts, Enter must not hand in the later parts blank.
all(".typed input, .blank, .writing, .arranged select, .part .option input").forEach((field, place, fields) => {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !field.matches("input")) return;
    const next = fields.slice(place + 1).find((each) => each.name !== field.name);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
});

// A long question is saved as it is filled in, one request at a time, so closing the page loses nothing.
for (const form of all("form.kept")) {
  let [saving, unsaved] = [Promise.resolve(), false];
  const keep = () => {
    if (!unsaved) return;
    unsaved = false;
    const body = new URLSearchParams(new FormData(form));
    body.set("action", "keep");
    const send = () => fetch(form.getAttribute("action"), { method: "POST", body, redirect: "manual", keepalive: true });
    saving = saving.then(send).catch(() => (unsaved = true));
  };
  form.addEventListener("input", () => (unsaved = true));
  form.addEventListener("submit", () => (unsaved = false));
  form.addEventListener("change", keep);
  document.addEventListener("visibilitychange", keep);
}

for (const grid of all(".cells")) {
  const rows = all("div", grid).map((row) => all("input", row));
  const go = (row, column) => {
    if (row === rows.length && !column) return document.querySelector(".sitting .primary").focus();
    rows[row]?.[column]?.focus();
    rows[row]?.[column]?.select();
  };
  rows.forEach((cells, row) => cells.forEach((cell, column) => {
    cell.addEventListener("keydown", (event) => {
      const whole = cell.selectionEnd - cell.selectionStart === cell.value.length;
      const [above, before] = [rows[row - 1] ?? [], cells[column - 1]];
      const move = {
        ArrowUp: [row - 1, column],
        ArrowDown: [row + 1, column],
        ArrowLeft: (whole || cell.selectionEnd === 0) && [row, column - 1],
        ArrowRight: (whole || cell.selectionStart === cell.value.length) && [row, column + 1],
        Backspace: !cell.value && (before ? [row, column - 1] : [row - 1, above.findLastIndex((each) => each.value)]),
        Enter: cells.some((each) => each.value) && [row + 1, 0],
      }[event.key];
      if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      go(...move);
    });
    // Phones do not name their keys, so separators are caught in the text. This spreads a pasted grid too.
    cell.addEventListener("input", () => {
      const lines = cell.value.trimStart().split(/\s*[;؛]\s*/).map((line) => line.split(/\s+/));
      const places = lines.flatMap((line, down) => line.map((text, along) => [row + down, (down ? 0 : column) + along, text]));
      if (places.some(([y, x]) => !rows[y]?.[x])) return;
      cell.value = places[0][2];
      for (const [y, x, text] of places.slice(1)) if (text) rows[y][x].value = text;
      if (places.length > 1) go(...places.at(-1));
    });
    cell.addEventListener("paste", (event) => {
      event.preventDefault();
      const text = event.clipboardData.getData("text").trim().replace(/\r?\n/g, ";");
      cell.setRangeText(text, cell.selectionStart, cell.selectionEnd, "end");
      cell.dispatchEvent(new Event("input"));
    });
  }));
}

for (const sweep of all(".sweep")) {
  const one = (selector) => sweep.querySelector(selector);
  const [stops, results, source, play] = [all("[data-window]", sweep), all(".result td", sweep), one(".source table"), one("[data-play]")];
  let [current, timer] = [0, null];
  const show = (number) => {
    current = (number + stops.length) % stops.length;
    const [top, left, height, width] = stops[current].dataset.window.split(" ").map(Number);
    const cell = (row, column) => {
      const { cells } = source.rows[Math.min(row, source.rows.length - 1)];
      return cells[Math.min(column, cells.length - 1)];
    };
    const [first, last] = [cell(top, left), cell(top + height - 1, left + width - 1)];
    Object.assign(one(".window").style, {
      top: `${first.offsetTop - 1}px`,
      left: `${first.offsetLeft - 1}px`,
      height: `${last.offsetTop + last.offsetHeight - first.offsetTop + 3}px`,
      width: `${last.offsetLeft + last.offsetWidth - first.offsetLeft + 3}px`,
    });
    stops.forEach((stop, index) => (stop.hidden = index !== current));
    results.forEach((result, index) => (result.className = index > current ? "ahead" : index === current ? "current" : ""));
  };
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(() => (current + 1 < stops.length ? show(current + 1) : setPlaying(false)), 1100) : null;
    play.setAttribute("aria-pressed", playing);
  };
  for (const button of all("[data-step]", sweep)) {
    button.addEventListener("click", () => {
      setPlaying(false);
      show(current + Number(button.dataset.step));
      one(".stepper").scrollIntoView({ block: "nearest" });
    });
  }
  play.addEventListener("click", () => {
    if (!timer) show(current + 1);
    setPlaying(!timer);
  });
  one(".stepper").hidden = false;
  one("details").open = false;
  show(0);
}

// A formula or table that is too wide shrinks while it stays legible. What still scrolls is put within reach of the keyboard.
function fitToScreen() {
  for (const box of all("div[style*=overflow-x]")) {
    const { style } = box.firstElementChild;
    style.zoom = "";
    if (box.scrollWidth > box.clientWidth) style.zoom = Math.max(0.6, (0.97 * box.clientWidth) / box.scrollWidth);
  }
  for (const box of all(".scroll, .prompt, .hints, .asked, .working, div.option > span, [style*=overflow-x]")) {
    if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1) box.tabIndex = 0;
  }
}
fitToScreen();
addEventListener("resize", fitToScreen);
document.addEventListener("toggle", fitToScreen, true);

// A new question keeps its start in view. After a step or a hint, the page goes to the buttons and then to what is new.
const wanted = document.querySelector(".sitting [autofocus]");
(wanted ?? document.querySelector(".sitting input:not([type])"))?.focus({ preventScroll: true });
const asked = document.querySelector(".in-steps .asked");
if (asked) document.documentElement.style.setProperty("--asked-height", `${asked.offsetHeight + 8}px`);
if (wanted) {
  const news = document.querySelector("[role=alert]") ?? document.querySelector("[aria-current=step] .hints") ?? document.querySelector("#last-step");
  for (const each of [wanted.closest("li")?.querySelector(".actions"), wanted, news]) each?.scrollIntoView({ block: "nearest" });
}
