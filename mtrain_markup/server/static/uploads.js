// The list of dropped files, each from sending it to downloading it. The tab keeps the list through a reload.

import { button, byId, element } from "./dom.js";
import { remediesFor, withoutOptions } from "./remedies.js";
import { ask, NO_ANSWER, pause, Refusal } from "./requests.js";
import { store, stored } from "./storage.js";

const POLLING_PAUSE = 400; // milliseconds
const TIME_TO_UNDO = 15_000;
const GONE = 404;
const PASSING = [NO_ANSWER, 408, 429, 502, 503, 504];

const uploads = new Set();
let lastSent = Promise.resolve(); // Files are sent one after another.

const keepList = () => store("uploads", [...uploads].map((upload) => upload.known));

class Upload {
  #state = Object.assign(element("p", ""), { role: "status" });
  #bar = element("progress", "");
  #actions = element("div", "row");
  #deletion = null; // the timer after which it cannot be undone

  // `known` has the file's `title`. Once the file is sent, it has the server's `token`, `name` and `minutes` too.
  constructor(known, page, file = null) {
    Object.assign(this, { known, page, file });
    this.#bar.ariaLabel = `Progress of ${known.title}`;
    this.content = element("div", "", this.#state, this.#bar, this.#actions);
    this.item = element("li", "", element("b", "", known.title), this.content);
    byId("uploads").append(this.item);
    uploads.add(this);
    keepList();
  }

  async translate() {
    this.#show("Waiting…", button("Cancel", (event) => this.#delete(event)));
    this.#bar.hidden = false;
    try {
      if (!this.known.token) await (lastSent = lastSent.catch(() => {}).then(() => this.#send()));
      while (uploads.has(this) && !(await this.#poll())) await pause(POLLING_PAUSE);
      if (!uploads.has(this)) this.remove(); // It was cancelled before it had a token.
    } catch (error) {
      this.#fail(error);
    }
  }

  remove() {
    uploads.delete(this);
    this.item.remove();
    keepList();
    this.page.onRemoved(this.known);
    if (this.known.token) ask("DELETE", `page/files/${this.known.token}`).catch(() => {}); // It may have expired.
  }

  // Asks again for as long as the network is down, or the server is busy.
  async #patiently(...request) {
    while (uploads.has(this)) {
      try {
        return await ask(...request);
      } catch (error) {
        if (!PASSING.includes(error.status)) throw error;
        this.#state.textContent = error.status === NO_ANSWER ? "The server does not answer. Still trying…" : error.message;
        await pause(2 * POLLING_PAUSE);
      }
    }
    return {};
  }

  async #send() {
    const { file, page } = this, form = new FormData();
    if (!file) throw new Refusal("The page was left before this file had been sent. Drop it again.");
    if (file.size > page.largestFile) {
      throw new Refusal(`The file exceeds the limit of ${page.largestFile / 1e6} MB. Divide it, or use 'mtrain-markup translate'.`);
    }
    await file.slice(0, 1).arrayBuffer().catch(() => {
      throw new Refusal("This cannot be read. If it is a folder, drop the files that are in it.");
    });
    for (const [name, value] of Object.entries({ ...this.known.languages, file })) form.append(name, value);
    Object.assign(this.known, await this.#patiently("POST", "page/files", form));
    keepList();
  }

  // Says whether the file is finished.
  async #poll() {
    const { token, name, minutes } = this.known;
    const { step, share, counts, caution, failure } = await this.#patiently("GET", `page/files/${token}`);
    if (failure) throw new Refusal(failure);
    if (!counts) {
      this.#bar.value = share ?? 0;
      this.#state.textContent = `${step}: ${Math.floor(100 * share)}%`;
      return false;
    }
    const sorts = Object.entries(counts).map(([sort, count]) => `${count} ${sort}`);
    this.#show(
      caution ?? `Segments: ${sorts.join(", ")}. It is kept for ${minutes} minutes.`,
      ...(sorts.length ? [button("Review and correct", () => this.page.review(this.known).catch((error) => this.#fail(error)))] : []),
      this.#link(`Download ${name}`, `download_file/${token}`, name),
      this.#link("Download the review page", `download_file/${token}/review`, `${name}.review.html`),
      button("Delete now", (event) => this.#delete(event)),
    );
    this.#state.classList.toggle("failure", Boolean(caution));
    return true;
  }

  // A browser would save the server's refusal as the file, so a click first asks whether the file is still there.
  #link(text, href, download) {
    const link = Object.assign(element("a", "", text), { href, download });
    link.addEventListener("click", (event) => {
      event.preventDefault();
      ask("GET", `page/files/${this.known.token}`).then(() => link.cloneNode().click(), (error) => this.#fail(error));
    });
    return link;
  }

  #show(message, ...actions) {
    this.#bar.hidden = true;
    this.#state.className = "";
    this.#state.textContent = message;
    this.#actions.replaceChildren(...actions);
  }

  #fail({ message, status }) {
    if (status === NO_ANSWER) return this.page.say("", message); // The file is still there, and so are its links.
    const retry = (file) => {
      if (this.known.token) ask("DELETE", `page/files/${this.known.token}`).catch(() => {});
      Object.assign(this, { file, known: { title: this.known.title, languages: this.page.languages() } });
      this.translate();
    };
    const cause = status === GONE ? "Expired: the server no longer has this file." : withoutOptions(message);
    const remedies = this.file ? remediesFor(message, this.file, retry) : ["Drop it again to try anew."];
    this.#show(cause, ...remedies, button("Dismiss", (event) => event.detail < 2 && this.remove()));
    this.#state.className = "failure";
  }

  // The item keeps its height, so that a second click lands on nothing else.
  #delete(event) {
    if (event.detail > 1) return;
    const undo = button("Undo", ({ detail }) => {
      if (detail > 1) return;
      clearTimeout(this.#deletion);
      notice.replaceWith(this.content);
      this.#setDeleted(false);
    });
    const notice = element("div", "row", "Deleted. ", undo);
    notice.style.minHeight = `${this.content.offsetHeight}px`;
    this.content.replaceWith(notice);
    this.#setDeleted(true);
    this.#deletion = setTimeout(() => this.remove(), TIME_TO_UNDO);
    undo.focus({ preventScroll: true });
  }

  #setDeleted(isDeleted) {
    this.known.isDeleted = isDeleted;
    keepList();
  }
}

// `page` has `largestFile`, `languages()`, `review(known)`, `onRemoved(known)` and `say(status, error)`.
export function translateFiles(files, page) {
  for (const file of files) new Upload({ title: file.name, languages: page.languages() }, page, file).translate();
}

export function restoreFiles(page) {
  if (uploads.size) return;
  for (const known of stored("uploads") ?? []) {
    const upload = new Upload(known, page);
    if (known.isDeleted) upload.remove();
    else upload.translate();
  }
}
