"use strict";

// A refusal's message is the server's own, which says what to do.
class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

let key = "";

async function ask(method, path, body) {
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response;
  try {
    response = await fetch(path, { method, headers, body });
  } catch {
    throw new Refusal("The server does not answer. Check that 'mtrain-markup serve' is running, and try again.");
  }
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  throw new Refusal(reply?.error ?? `The reply has status ${response.status}. Try again shortly.`, response.status);
}
