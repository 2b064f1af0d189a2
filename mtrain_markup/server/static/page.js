// The page of `mtrain-markup serve`: the key, the choice of a job, and the files' review.

import { byId } from "./dom.js";
import { RowList } from "./list.js";
import { answerTo, compareResultWith, copyResult, questionFor, showResult } from "./pasted.js";
import { ask, useKey } from "./requests.js";
import { store, stored } from "./storage.js";
import { restoreFiles, translateFiles } from "./uploads.js";
import { Workbench } from "./workbench.js";

const JOBS = {
  translate: ["Translate", "Paste text with tags or placeholders, such as <b>…</b>, %s or {name}."],
  transfer: ["Add the tags", "Paste a tagged source and its plain translation. The words stay as they are."],
  check: ["Check", "Paste a source and anyone's translation, to find damaged tags and placeholders."],
  repair: ["Repair", "Paste a source and anyone's translation, to mend its tags and placeholders."],
  file: ["", "Translate a file, correct it here, and download it."],
};
const KEPT_FIELDS = ["job", "engine", "source", "target"];

const form = byId("work");
const fileRows = new RowList(byId("file-rows"));
const fileBench = new Workbench(fileRows, byId("file-rows"), (action, { id, version }, request) =>
  ask("POST", `page/files/${fileBench.scope}/${action}`, { id, version, ...request }),
);
let settings;
let latest = 0; // a slow answer must not replace that to a later question

const job = () => form.elements.job.value;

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
  say("", needsKey && !byId("key").value ? "" : error.message);
  if (needsKey) {
    byId("login").hidden = false;
    byId("key").select();
  }
}

async function review(known) {
  const rows = await ask("GET", `page/files/${known.token}/rows`);
  store("reviewed", known);
  byId("file-title").textContent = known.name;
  byId("file-review").hidden = job() !== "file";
  fileBench.reset(known.token);
  fileRows.merge(rows);
  fileBench.resume();
}

function onRemoved({ token }) {
  if (token !== fileBench.scope) return;
  store("reviewed", null);
  fileBench.reset("");
  byId("file-review").hidden = true;
}

const pageForFiles = () => ({ largestFile: settings.largestFile, languages, review, onRemoved, say });

async function start(key) {
  useKey(key);
  settings = await ask("GET", "page/settings");
  store("key", key);
  byId("engine").replaceChildren(...settings.engines.map((engine) => new Option(engine.name)));
  byId("suffixes").textContent = `${settings.suffixes.join(" ")}, up to ${settings.largestFile / 1e6} MB`;
  for (const [name, value] of Object.entries(stored("form") ?? {})) form.elements[name].value = value;
  byId("engine").selectedIndex = Math.max(0, byId("engine").selectedIndex);
  byId("login").hidden = true;
  form.hidden = false;
  showResult();
  showJob();
  byId("source").focus();
  restoreFiles(pageForFiles());
  if (stored("reviewed")) review(stored("reviewed")).catch(() => store("reviewed", null));
}

function onFormChanged() {
  store("form", Object.fromEntries(KEPT_FIELDS.map((name) => [name, form.elements[name].value])));
  compareResultWith(questionFor(job(), languages()));
}

function showJob() {
  [byId("go").textContent, byId("hint").textContent] = JOBS[job()];
  byId("texts").hidden = job() === "file";
  byId("files").hidden = job() !== "file";
  byId("file-review").hidden = job() !== "file" || !fileBench.scope;
  byId("target-side").hidden = job() === "translate";
  latest += 1;
  say("");
  onFormChanged();
}

async function run() {
  const own = (latest += 1);
  say("Working…");
  try {
    const answer = await answerTo(questionFor(job(), languages()));
    if (own !== latest) return;
    showResult(answer);
    onFormChanged();
    say("");
  } catch (error) {
    if (own === latest) fail(error);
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

on(byId("login"), "submit", () => start(byId("key").value).catch(fail));
on(form, "submit", () => job() !== "file" && run());
on(form, "input", onFormChanged);
on(byId("copy"), "click", async () => (byId("copied").textContent = await copyResult()));
on(byId("copy"), "blur", () => (byId("copied").textContent = ""));
on(form.querySelector(".jobs"), "change", showJob);
on(byId("file"), "change", ({ target }) => {
  translateFiles(target.files, pageForFiles());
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
  translateFiles(files, pageForFiles());
});
start(stored("key") ?? "").catch(fail);
