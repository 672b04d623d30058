/** Building elements. Strings only ever become text nodes, so a name can never become markup. */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * A key such as `--x` sets a CSS variable: the page's security policy allows no `style` attribute.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name.startsWith("aria-") || value !== false) element.setAttribute(name, String(value));
  }
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Attributes} attributes @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Text for screen readers alone. @param {string} text */
export const unseen = (text) => h("span", { class: "unseen" }, text);

/** A picture whose meaning is given in text elsewhere. @param {string} name @param {Child[]} children */
export const drawing = (name, ...children) => h("div", { class: name, "aria-hidden": true }, ...children);

/** @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Rebuilds an element only when what it shows has changed, so a screen reader keeps its place and animations run once.
 * @param {HTMLElement} element @param {unknown} facts @param {() => Child[]} build
 */
export function redraw(element, facts, build) {
  const key = JSON.stringify(facts);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  element.replaceChildren();
  fill(element, {}, build());
}

/** Puts an element in the keyboard's reach for as long as it has more than it can show. @param {HTMLElement} element */
export function scroller(element) {
  const check = () => {
    if (element.scrollHeight > element.clientHeight) element.tabIndex = 0;
    else element.removeAttribute("tabindex");
  };
  new ResizeObserver(check).observe(element);
  new MutationObserver(() => requestAnimationFrame(check)).observe(element, { childList: true, subtree: true });
  return element;
}

/** A `disabled` button would lose a screen reader's focus. @param {Element} control @param {boolean} enabled */
export function enable(control, enabled) {
  if (isEnabled(control) !== enabled) control.setAttribute("aria-disabled", String(!enabled));
}

/** @param {Element} control */
export const isEnabled = (control) => control.getAttribute("aria-disabled") !== "true";

/** @param {Attributes} attributes @param {() => void} act @param {Child[]} children */
export function button(attributes, act, ...children) {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", () => isEnabled(element) && act());
  return keepingFocus(element);
}

/** A mouse leaves the focus where it was, so that Space still plays a card afterwards. @param {HTMLButtonElement} control */
export function keepingFocus(control) {
  control.addEventListener("mousedown", (event) => event.preventDefault());
  return control;
}

/**
 * Returns a function that moves the elements into `place`, or with false back to where they are now.
 * @param {Element} place @param {Element[]} elements
 */
export function stowable(place, ...elements) {
  const homes = elements.map((element) => element.parentNode?.insertBefore(new Comment(), element));
  /** @param {boolean} stowed */
  return (stowed) => {
    if (stowed === place.hasChildNodes()) return;
    elements.forEach((element, index) => (stowed ? place.append(element) : homes[index]?.after(element)));
  };
}

/** @param {Attributes} attributes @param {() => void} submit @param {Child[]} children */
export function form(attributes, submit, ...children) {
  const element = h("form", { novalidate: true, ...attributes }, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/** @param {string} label @param {(on: boolean) => void} change @param {string} [hint] */
export function checkbox(label, change, hint) {
  const input = h("input", { type: "checkbox" });
  input.addEventListener("change", () => change(input.checked));
  return { input, row: h("label", { class: "check" }, input, h("span", {}, label, hint && h("small", {}, hint))) };
}
