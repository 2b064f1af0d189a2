"use strict";

const POLLING_PAUSE = 400; // milliseconds

function link(text, address, attributes) {
  return Object.assign(element("a", "", text), { href: address }, attributes);
}

function summary(counts) {
  return `Segments: ${Object.entries(counts).map(([sort, count]) => `${count} ${sort}`).join(", ")}.`;
}

// One file's entry in the list, from sending it to its links.
class Upload {
  constructor(file) {
    this.file = file;
    this.state = element("p", "", "Waiting…");
    this.bar = element("progress", "");
    this.bar.setAttribute("aria-label", `Progress of ${file.name}`);
    this.button = Object.assign(element("button", "", "Cancel"), { type: "button" });
    this.button.addEventListener("click", () => this.remove());
    this.actions = element("div", "row", this.button);
    this.item = element("li", "", element("b", "", file.name), this.state, this.bar, this.actions);
    byId("uploads").append(this.item);
  }

  async translate(languages, largestFile) {
    try {
      if (this.item.isConnected) await this.send(languages, largestFile);
      while (this.item.isConnected && !(await this.poll())) {
        await new Promise((resume) => setTimeout(resume, POLLING_PAUSE));
      }
      if (!this.item.isConnected) this.deleteOnServer(); // it may have been cancelled before it had a token
    } catch (error) {
      this.state.className = "failure";
      if (this.item.isConnected) this.end(error.message, "Dismiss");
    }
  }

  async send(languages, largestFile) {
    if (this.file.size > largestFile) {
      throw new Refusal(`The file exceeds the limit of ${largestFile / 1e6} MB. Divide it, or use 'mtrain-markup translate'.`);
    }
    await this.file.slice(0, 1).arrayBuffer().catch(() => {
      throw new Refusal("This cannot be read. If it is a folder, drop the files that are in it.");
    });
    const form = new FormData();
    for (const [name, value] of Object.entries({ ...languages, file: this.file })) form.append(name, value);
    this.sent = await ask("POST", "page/files", form);
  }

  // Whether the file is finished.
  async poll() {
    const { token, name, minutes } = this.sent;
    const { step, share, counts } = await ask("GET", `page/files/${token}`);
    if (!counts) {
      this.bar.value = share;
      this.state.textContent = `${step}: ${Math.floor(100 * share)}%`;
      return false;
    }
    const review = `download_file/${token}/review`;
    this.actions.prepend(
      link(`Download ${name}`, `download_file/${token}`, { download: name }),
      link("Open the review page", review, { target: "_blank" }),
      link("Download the review page", review, { download: `${name}.review.html` }),
    );
    this.end(`${summary(counts)} The links work for ${minutes} minutes.`, "Delete now");
    return true;
  }

  end(message, buttonText) {
    this.bar.remove();
    this.state.setAttribute("role", "status");
    this.state.textContent = message;
    this.button.textContent = buttonText;
  }

  remove() {
    this.item.remove();
    this.deleteOnServer();
    byId("file").focus();
  }

  deleteOnServer() {
    if (this.sent) ask("DELETE", `page/files/${this.sent.token}`).catch(() => {}); // it may have expired
    this.sent = null;
  }
}

let lastUpload = Promise.resolve();

// In turn, since the server takes only a few files at a time.
function translateFiles(files, languages, largestFile) {
  for (const file of files) {
    const upload = new Upload(file);
    lastUpload = lastUpload.then(() => upload.translate(languages, largestFile));
  }
}
