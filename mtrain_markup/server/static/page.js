"use strict";

const JOBS = {
  translate: ["Translate", "Paste text with tags or placeholders, such as <b>…</b>, %s or {name}."],
  transfer: ["Add the tags", "Paste a tagged source and its plain translation. The words stay as they are."],
  check: ["Check", "Paste a source and anyone's translation, to find damaged tags and placeholders."],
  repair: ["Repair", "Paste a source and anyone's translation, to mend its tags and placeholders."],
  file: ["", "Translate a file, and get it back with a page for review."],
};

const form = byId("work");
let settings;
let latest = 0; // a slow answer must not replace that to a later question

const job = () => form.elements.job.value;
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function languages() {
  const { source_language, target_language } = settings.engines[byId("engine").selectedIndex];
  return { source_language, target_language };
}

function say(status, error = "") {
  byId("status").textContent = status;
  byId("error").textContent = error;
}

function fail(error) {
  const needsKey = error.status === 401;
  const advice = key ? error.message : "";
  say("", needsKey ? advice : error.message);
  if (needsKey) {
    byId("login").hidden = false;
    byId("key").select();
  }
}

async function start() {
  settings = await ask("GET", "page/settings");
  byId("engine").replaceChildren(...settings.engines.map((engine) => new Option(engine.name)));
  byId("suffixes").textContent = `${settings.suffixes.join(" ")}, up to ${settings.largestFile / 1e6} MB`;
  byId("login").hidden = true;
  form.hidden = false;
  showJob();
  byId("source").focus();
}

function showJob() {
  [byId("go").textContent, byId("hint").textContent] = JOBS[job()];
  byId("texts").hidden = job() === "file";
  byId("files").hidden = job() !== "file";
  byId("target-side").hidden = job() === "translate";
  byId("result").hidden = true;
  latest += 1;
  say("");
}

function segmentsIn(id, name) {
  const text = byId(id).value.replace(/\n+$/, "");
  if (!text.trim()) {
    byId(id).focus();
    throw new Refusal(`Paste the ${name} first.`);
  }
  return byId("by-line").checked ? text.split("\n") : [text];
}

function request() {
  const sources = segmentsIn("source", "source");
  if (job() === "translate") return ask("POST", "page/rows", { ...languages(), texts: sources });
  const targets = segmentsIn("target", "translation");
  if (sources.length !== targets.length) {
    throw new Refusal(
      `The source has ${plural(sources.length, "line")}, and the translation has ${targets.length}. ` +
        "Make them match line by line, or turn off “Each line is a segment”.",
    );
  }
  const segments = sources.map((source, index) => ({ source, target: targets[index] }));
  return ask("POST", `page/rows/${job()}`, { ...languages(), segments });
}

async function run() {
  const own = (latest += 1);
  byId("result").hidden = true;
  say("Working…");
  try {
    const rows = await request();
    if (own === latest) show(rows);
  } catch (error) {
    if (own === latest) fail(error);
  }
}

function show(rows) {
  const filled = rows.filter((row) => row.source.length || row.target.length);
  const noted = rows.filter((row) => row.notes.length).length;
  byId("segments").replaceChildren(...filled.map(tableRow));
  byId("output").value = rows.map((row) => row.text).join("\n");
  byId("output").rows = Math.min(rows.length + 1, 12);
  byId("output-side").hidden = job() === "check";
  byId("result").hidden = false;
  say(`${plural(filled.length, "segment")}, ${noted ? `${noted} to look at` : "nothing to look at"}.`);
}

async function copy() {
  byId("output").select();
  try {
    await navigator.clipboard.writeText(byId("output").value);
    say("Copied.");
  } catch {
    say("The result is selected. Press Ctrl+C to copy it.");
  }
}

function on(target, type, action) {
  target.addEventListener(type, (event) => {
    event.preventDefault();
    action(event);
  });
}

// Text that is dragged into a box is left to the browser.
function onDraggedFiles(type, action) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (settings) action(event.dataTransfer.files);
  });
}

on(byId("login"), "submit", () => {
  key = byId("key").value.trim();
  if (/^[ -~]+$/.test(key)) start().catch(fail);
  else say("", "A key has only ASCII letters, digits and signs. Type it again.");
});
on(form, "submit", () => job() !== "file" && run());
on(byId("copy"), "click", copy);
on(form.querySelector(".jobs"), "change", showJob);
on(byId("file"), "change", ({ target }) => {
  translateFiles(target.files, languages(), settings.largestFile);
  target.value = ""; // so that the same file can be chosen again
});
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  }
});
onDraggedFiles("dragover", () => {});
onDraggedFiles("dragleave", () => {});
onDraggedFiles("drop", (files) => {
  form.elements.job.value = "file";
  showJob();
  translateFiles(files, languages(), settings.largestFile);
});
start().catch(fail);
