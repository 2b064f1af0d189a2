// The jobs on pasted text, and their result, whose targets can be corrected before they are copied.

import { byId, plural } from "./dom.js";
import { RowList } from "./list.js";
import { ask, Refusal } from "./requests.js";
import { store, stored } from "./storage.js";
import { Workbench } from "./workbench.js";

let result = null; // what was asked, and the rows for all its lines

const list = new RowList(byId("lines"), { isWorstFirst: false });
const bench = new Workbench(list, byId("lines"), async (action, { id }, request) => {
  const { original, text, place } = list.rowOf(id);
  const reply = await ask("POST", `page/edit/${action}`, { ...result.question.languages, source: original, target: text, request });
  return reply.id ? { ...reply, id, original, place } : reply;
});
bench.onAccepted = (row) => {
  result.rows[row.id] = row;
  showOutput();
};

// All that a result depends on.
export function questionFor(job, languages) {
  const target = job === "translate" ? "" : byId("target").value;
  return { job, languages, source: byId("source").value, target, isByLine: byId("by-line").checked };
}

function segmentsOf({ job, source, target, isByLine }) {
  for (const [id, text, name] of [["source", source, "source"], ["target", target, "translation"]]) {
    if (text.trim() || (id === "target" && job === "translate")) continue;
    byId(id).focus();
    throw new Refusal(`Paste the ${name} first.`);
  }
  const sources = isByLine ? source.replace(/\n+$/, "").split("\n") : [source.replace(/\n+$/, "")];
  if (job === "translate") return { sources };
  const targets = isByLine ? target.split("\n") : [target.replace(/\n+$/, "")];
  while (targets.length > sources.length && !targets.at(-1).trim()) targets.pop();
  if (sources.length === targets.length) return { sources, targets };
  throw new Refusal(
    `The source has ${plural(sources.length, "line")}, and the translation has ${targets.length}. ` +
      "Make them match line by line, or turn off “Each line is a segment”.",
  );
}

export async function answerTo(question) {
  const rows = await ask("POST", `page/rows/${question.job}`, { ...question.languages, ...segmentsOf(question) });
  return { question, rows: rows.map((row, index) => ({ ...row, id: String(index) })), scope: `pasted ${Date.now()}` };
}

function showOutput() {
  byId("output").value = result.rows.map((row) => row.text).join("\n");
  byId("output").rows = Math.min(result.rows.length + 1, 12);
  store("result", result);
}

export function showResult(answer = stored("result")) {
  if (!(result = answer)) return;
  bench.reset(result.scope);
  list.merge(result.rows.filter((row) => row.source.length || row.target.length));
  showOutput();
}

// A result stays in view while the text above it changes, but cannot be taken for that text's.
export function compareResultWith(question) {
  const isCurrent = JSON.stringify(question) === JSON.stringify(result?.question);
  byId("result").hidden = question.job !== result?.question.job;
  byId("outdated").hidden = isCurrent;
  byId("result").classList.toggle("outdated", !isCurrent);
  byId("copy").disabled = !isCurrent;
}

// Gives what to tell the person.
export async function copyResult() {
  if (bench.hasDrafts) return "An edit is not accepted yet. Accept or undo it, and copy again.";
  byId("output").select();
  try {
    await navigator.clipboard.writeText(byId("output").value);
    return "Copied.";
  } catch {
    return "The result is selected. Press Ctrl+C to copy it.";
  }
}
