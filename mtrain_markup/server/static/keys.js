// What each key does in the editor, and the hints that say so.

import { element } from "./dom.js";

const ALWAYS = [["Enter", "accept and go on"], ["Alt+↓", "skip"], ["Ctrl+Z", "undo"]];

export function hintsFor(editor) {
  const hints = [];
  if (editor.hasSelectedWords && editor.likeliestPair) hints.push(["Tab", "put the pair around these words"]);
  else if (editor.picked) hints.push(["← →", "move"], ["↓ ↑", "other places"], ["Tab", "next tag"], ["Esc", "type"]);
  else hints.push(["Tab", "pick a tag"], ["Esc", "leave"]);
  if (editor.missing.length) hints.push(["Ctrl+,", "add the missing tag"]);
  return [...hints, ...ALWAYS].map(([key, meaning]) => element("span", "", element("kbd", "", key), ` ${meaning}`));
}

// Does what the key means, and says whether it meant anything. Any other key is the browser's.
export function press(event, editor, bench) {
  const { key, shiftKey, altKey } = event, hasControl = (event.ctrlKey || event.metaKey) && !altKey;
  const isVertical = key === "ArrowDown" || key === "ArrowUp", isHorizontal = key === "ArrowLeft" || key === "ArrowRight";
  if (key === "Enter" && !shiftKey) bench.accept(hasControl);
  else if (altKey && isVertical) bench.skip(key === "ArrowDown" ? 1 : -1);
  else if (hasControl && /^[zy]$/i.test(key)) editor.travel(shiftKey || /y/i.test(key));
  else if (hasControl && key === "," && editor.missing.length) editor.add(editor.missing[0]);
  else if (key === "Tab" && !shiftKey && editor.hasSelectedWords && editor.likeliestPair) editor.putAtSelection(editor.likeliestPair);
  else if (key === "Tab") return editor.pickNext(!shiftKey);
  else if (key === "Escape" && !editor.picked) bench.leave();
  else if (!editor.picked) return false;
  else if (key === "Escape") editor.pick(null);
  else if (isHorizontal && !shiftKey) editor.move(key === "ArrowRight", hasControl || altKey ? "grapheme" : "word");
  else if (isVertical && !shiftKey) return editor.propose(key === "ArrowDown");
  else if (key === "Delete" || key === "Backspace") editor.removePicked();
  else {
    if (/^(Arrow|Home|End)/.test(key) || (hasControl && key === "a")) editor.pick(null);
    return false;
  }
  return true;
}
