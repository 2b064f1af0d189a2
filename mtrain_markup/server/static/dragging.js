// Dragging a chip with a mouse, a pen or a finger. A bar shows the word edge at which it would land.

import { element } from "./dom.js";
import { indexAt } from "./field.js";

const LEAST_DISTANCE = 4; // pixels; anything shorter is a click

function indexUnder(field, { clientX, clientY }) {
  const position = document.caretPositionFromPoint?.(clientX, clientY);
  const range = position ? null : document.caretRangeFromPoint?.(clientX, clientY);
  const [node, offset] = position ? [position.offsetNode, position.offset] : [range?.startContainer, range?.startOffset];
  return node && field.element.contains(node) ? indexAt(field.element, node, offset) : null;
}

function showBar(bar, field, index) {
  const [node, offset] = field.pointAt(index), range = new Range();
  range.setStart(node, offset);
  const box = (node instanceof Text ? range : node.childNodes[offset]).getBoundingClientRect();
  Object.assign(bar.style, { left: `${box.left - 1}px`, top: `${box.top - 2}px`, height: `${box.height + 4}px` });
  document.body.append(bar);
}

// Follows the pointer that has just gone down. `snap` gives the index at which a chip that is dropped at one lands.
export function follow(down, field, { snap, onDrop, onClick }) {
  const bar = element("div", "drop-bar"), over = new AbortController(), until = { signal: over.signal };
  let hasMoved = false, index = null;
  const end = () => {
    over.abort();
    bar.remove();
  };
  addEventListener("pointermove", (event) => {
    hasMoved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > LEAST_DISTANCE;
    const under = hasMoved ? indexUnder(field, event) : null;
    index = under === null ? null : snap(under);
    if (index === null) bar.remove();
    else showBar(bar, field, index);
  }, until);
  addEventListener("pointerup", () => {
    end();
    if (!hasMoved) onClick();
    else if (index !== null) onDrop(index);
  }, until);
  addEventListener("pointercancel", end, until);
}
