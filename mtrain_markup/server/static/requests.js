// Asking the server. A refusal's message is the server's own, which says what to do.

export const NO_ANSWER = 0;

export class Refusal extends Error {
  constructor(message, status = 400, reply = {}) {
    super(message);
    this.status = status;
    this.reply = reply;
  }
}

let key = "";

// A browser cannot send any other character, and would only say that the request has failed.
export function useKey(given) {
  const [stranger] = given.trim().match(/[^!-~]/u) ?? [];
  if (stranger) throw new Refusal(`The key holds “${stranger}”, but a key has only ASCII letters, digits and punctuation. Type it again.`);
  key = given.trim();
}

export async function ask(method, path, body) {
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response, text;
  try {
    response = await fetch(path, { method, headers, body });
    text = await response.text();
  } catch {
    throw new Refusal("The server does not answer. Check that mtrain-markup is still running, and try again.", NO_ANSWER);
  }
  const reply = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok && reply) return reply;
  throw new Refusal(reply?.error ?? `The reply has status ${response.status}. Try again shortly.`, response.status, reply ?? {});
}

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
