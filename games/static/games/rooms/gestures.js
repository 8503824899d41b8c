// @ts-check
// Turns fingers, the mouse and keys on the hand into taps and throws.

import { putBack, tap, throwCard } from "./choice.js";
import { byId, setLengths } from "./dom.js";
import { cardButtons, firstPlayable, makeTabStop } from "./hand.js";

// In pixels. A shaky tap moves less than the first, and a card is thrown by either of the others.
const STARTS_A_DRAG = 12;
const FAR_ENOUGH = 56;
const FAR_ENOUGH_IF_QUICK = 24;
const QUICK_MS = 250;

export function listenToPointer() {
  const hand = byId("hand");
  /** @type {{button: any, start: PointerEvent, isDragged: boolean} | undefined} */
  let held;
  let wasDragged = false;

  hand.addEventListener("pointerdown", (/** @type {any} */ event) => {
    const button = event.target.closest("button");
    if (!button || !event.isPrimary || event.button !== 0) return;
    held = { button, start: event, isDragged: false };
    button.setPointerCapture(event.pointerId);
  });

  hand.addEventListener("pointermove", (/** @type {PointerEvent} */ event) => {
    if (held?.start.pointerId !== event.pointerId) return;
    const [x, y] = [event.clientX - held.start.clientX, event.clientY - held.start.clientY];
    held.isDragged ||= Math.hypot(x, y) > STARTS_A_DRAG;
    held.button.classList.toggle("dragged", held.isDragged);
    setLengths(held.button, { "drag-x": x, "drag-y": y });
  });

  /** @param {PointerEvent} event */
  function letGo(event) {
    if (held?.start.pointerId !== event.pointerId) return;
    const { button, start, isDragged } = held;
    held = undefined;
    const isQuick = event.timeStamp - start.timeStamp < QUICK_MS;
    const isThrown = start.clientY - event.clientY > (isQuick ? FAR_ENOUGH_IF_QUICK : FAR_ENOUGH);
    if (event.type === "pointerup" && isThrown) throwCard(button.dataset.key);
    button.classList.remove("dragged");
    wasDragged = isDragged;
  }
  hand.addEventListener("pointerup", letGo);
  hand.addEventListener("pointercancel", letGo);

  // Enter, Space and a screen reader's double tap are clicks too, but have no count in `detail`.
  hand.addEventListener("click", (/** @type {any} */ { target, detail }) => {
    const button = target.closest("button");
    const endsADrag = wasDragged && detail > 0;
    wasDragged = false;
    if (button && !endsADrag) tap(button.dataset.key);
  });
}

/** The arrows work from anywhere, so that a turn never begins with a hunt for the hand. */
export function listenToKeys() {
  document.addEventListener("keydown", (event) => {
    const all = cardButtons();
    if (event.altKey || event.metaKey || !all.length) return;
    if (document.querySelector("dialog[open], input:focus")) return;
    const here = all.indexOf(/** @type {any} */ (document.activeElement));
    const to = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 }[event.key];
    if (to !== undefined) {
      const next = here < 0 ? firstPlayable() : all[(to + all.length) % all.length];
      makeTabStop(next);
      next?.focus();
    } else if (event.key === "ArrowUp" && here >= 0) {
      if (!event.repeat) throwCard(all[here].dataset.key ?? "");
    } else if (event.key === "Escape" || (event.key === "ArrowDown" && here >= 0)) {
      putBack();
    } else if (!(event.key === "Enter" && event.repeat)) {
      return;
    }
    event.preventDefault();
  });
}
