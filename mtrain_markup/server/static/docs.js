// The page that shows openapi.json, and tries its routes.

import { byId, element } from "./dom.js";
import { ask, Refusal, useKey } from "./requests.js";

const nameOf = (schema) => schema.$ref.split("/").pop();
const schemaOf = (message) => message.content["application/json"].schema;

// Texts and links that spell a schema's type.
function typeOf(schema) {
  if (schema.$ref) return [Object.assign(element("a", "", nameOf(schema)), { href: `#${nameOf(schema)}` })];
  if (schema.anyOf) return schema.anyOf.flatMap((each) => [" or ", ...typeOf(each)]).slice(1);
  if (schema.enum) return [schema.enum.join(", ")];
  if (schema.items) return [schema.maxItems ? `list of up to ${schema.maxItems}: ` : "list: ", ...typeOf(schema.items)];
  return [schema.type];
}

function example({ properties }) {
  const shown = Object.entries(properties).filter(([, field]) => field.examples);
  return Object.fromEntries(shown.map(([name, field]) => [name, field.examples[0]]));
}

function trial(method, path, body) {
  const box = element("textarea", ""), reply = element("pre", ""), button = element("button", "", "Try it");
  Object.assign(box, { value: JSON.stringify(body, null, 2), rows: 7, spellcheck: false, hidden: !body });
  box.setAttribute("aria-label", `Body for ${path}`);
  reply.setAttribute("role", "status");
  reply.hidden = true;
  button.addEventListener("click", async () => {
    try {
      useKey(byId("key").value);
      reply.textContent = JSON.stringify(await ask(method, `.${path}`, body && JSON.parse(box.value)), null, 2);
    } catch (error) {
      reply.textContent = error instanceof Refusal ? error.message : `Correct the JSON. ${error.message}`;
    }
    reply.hidden = false;
  });
  return [box, button, reply];
}

function showRoute(method, path, { description, requestBody, responses }, schemas) {
  const sent = requestBody && schemaOf(requestBody);
  const facts = Object.entries(responses).map(([status, response]) =>
    element("li", "", `${status}: `, ...typeOf(schemaOf(response)), status === "200" ? "" : `. ${response.description}`),
  );
  if (sent) facts.unshift(element("li", "", "Body: ", ...typeOf(sent)));
  byId("routes").append(
    element("h2", "", `${method} ${path}`),
    element("p", "", description),
    element("ul", "", ...facts),
    ...trial(method, path, sent && example(schemas[nameOf(sent)])),
  );
}

function showSchema(name, { description = "", properties, required = [] }) {
  const rows = Object.entries(properties).map(([field, schema]) => {
    const cells = [[field, required.includes(field) ? "" : " (optional)"], typeOf(schema), [schema.description ?? ""]];
    return element("tr", "", ...cells.map((content) => element("td", "", ...content)));
  });
  const head = element("tr", "", ...["Field", "Type", "Meaning"].map((title) => element("th", "", title)));
  byId("schemas").append(
    Object.assign(element("h3", "", name), { id: name }),
    element("p", "", description),
    element("table", "fields", element("thead", "", head), element("tbody", "", ...rows)),
  );
}

async function start() {
  const { info, paths, components } = await ask("GET", "openapi.json");
  const languages = (await ask("GET", "languages")).filter((each) => each.targets.length); // This takes no key.
  byId("description").textContent = info.description;
  const { code, targets } = languages.find((each) => each.code === "en") ?? languages[0]; // The examples are English.
  const engine = { source_language: code, target_language: targets[0] };
  for (const schema of Object.values(components.schemas)) {
    for (const field of ["source_language", "target_language"]) {
      if (field in schema.properties) schema.properties[field].examples = [engine[field]];
    }
  }
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, route] of Object.entries(methods)) showRoute(method.toUpperCase(), path, route, components.schemas);
  }
  for (const [name, schema] of Object.entries(components.schemas)) showSchema(name, schema);
}

start().catch((error) => byId("error").append(error.message));
