// What the page can do about a file that the server has refused.

import { button, element } from "./dom.js";

const ENCODINGS = {
  "windows-1252": "Western European (Latin-1)",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  shift_jis: "Japanese (Shift JIS)",
  gb18030: "Simplified Chinese (GBK)",
  big5: "Traditional Chinese (Big5)",
  "euc-kr": "Korean",
};
const BARE_AMPERSAND = /<!\[CDATA\[[^]*?\]\]>|<!--[^]*?-->|&(?!#?[\w.:-]+;)/g;

// The sentences that name an option are the command's advice.
export const withoutOptions = (message) => message.split(/(?<=\.) (?=[A-Z])/).filter((each) => !/ --[a-z]/.test(each)).join(" ");

async function reencoded(file, encoding) {
  return new File([new TextDecoder(encoding).decode(await file.arrayBuffer())], file.name);
}

// Byte by byte, so that the file keeps its encoding.
async function withAmpersandsEscaped(file) {
  const bytes = Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("");
  const escaped = bytes.replace(BARE_AMPERSAND, (found) => (found === "&" ? "&amp;" : found));
  return new File([Uint8Array.from(escaped, (character) => character.charCodeAt(0))], file.name);
}

// The controls for this refusal. `retry` is given the file to send instead.
export function remediesFor(message, file, retry) {
  if (/an & that/.test(message)) {
    return [button("Write each such & as &amp; and try again", async () => retry(await withAmpersandsEscaped(file)))];
  }
  if (/not (valid )?(in )?utf-8/i.test(message)) {
    const menu = element("select", "", ...Object.entries(ENCODINGS).map(([code, name]) => new Option(name, code)));
    return [element("label", "", "It is in ", menu), button("Try again", async () => retry(await reencoded(file, menu.value)))];
  }
  return [button(/languages/.test(message) ? "Try again with the languages chosen above" : "Try again", () => retry(file))];
}
