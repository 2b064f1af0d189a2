// The page of `mtrain-markup review`. Rows arrive as the files are read, and again when a file changes on disk.

import { byId } from "./dom.js";
import { RowList } from "./list.js";
import { ask, pause, useKey } from "./requests.js";
import { Workbench } from "./workbench.js";

const BUSY_PAUSE = 150; // milliseconds

const list = new RowList(byId("list"));
const bench = new Workbench(list, byId("list"), (action, { id, version }, body) =>
  ask("POST", `review/${action}`, { id, version, ...body }),
);
let seen = 0, isFetching = false;

function show({ title, rows, gone, activity, refusals, reread }) {
  document.title = byId("title").textContent = title;
  byId("progress").textContent = activity || "Each segment is saved to its file when you accept it.";
  byId("error").textContent = refusals.join(" ");
  if (reread.length) bench.say(`Changed on disk, and read again: ${reread.join(", ")}.`);
  if (!rows.length && !gone.length) return;
  if (bench.isUntouched) bench.close();
  list.merge(rows, gone);
  if (bench.isUntouched) bench.resume();
}

async function fetchNews() {
  if (isFetching) return;
  isFetching = true;
  try {
    useKey(location.hash.slice(1));
    for (let isBusy = true; isBusy; ) {
      const news = await ask("POST", "review/news", { since: seen });
      show(news);
      [seen, isBusy] = [news.until, Boolean(news.activity)];
      if (isBusy) await pause(BUSY_PAUSE);
    }
  } catch (error) {
    byId("progress").textContent = "";
    byId("error").textContent = error.message;
  }
  isFetching = false;
}

bench.onAccepted = fetchNews;
addEventListener("focus", fetchNews);
addEventListener("hashchange", () => location.reload());
fetchNews();
