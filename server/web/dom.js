// Builds elements. Strings only ever become text nodes and attribute values, never markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Sets each attribute, and removes those that are false or undefined.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @returns {T}
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? '' : String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Node | string)} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, ...children) {
  const element = set(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes);
  element.append(...children);
  return element;
}

/**
 * Leaves the element alone if it has this text already, so that it can be called on every frame.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {Attributes} attributes
 * @param {Node | string} label
 * @param {(event: MouseEvent) => void} onClick
 * @returns {HTMLButtonElement}
 */
export function button(attributes, label, onClick) {
  const element = html('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', onClick);
  return element;
}

/**
 * Keeps the children that would look the same, and with them the focus and a click under way.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} fresh
 */
export function replaceChanged(parent, fresh) {
  const old = [...parent.children];
  placeChildren(parent,
    fresh.map((child) => old.find((other) => other.isEqualNode(child)) ?? child));
}

/**
 * Makes the children look like `fresh`, and replaces as little as it can at any depth. A link can
 * then be clicked while a figure beside it runs.
 * @param {Node} parent
 * @param {Node[]} fresh
 */
export function patchChildren(parent, fresh) {
  const old = [...parent.childNodes];
  for (const child of old.slice(fresh.length)) child.remove();
  fresh.forEach((child, i) => {
    if (!old[i]) parent.appendChild(child);
    else if (old[i].isEqualNode(child)) return;
    else if (!old[i].cloneNode().isEqualNode(child.cloneNode())) old[i].replaceWith(child);
    else patchChildren(old[i], [...child.childNodes]);
  });
}

/**
 * Like `replaceChildren`, but a child that stays is not taken out, and so keeps the focus.
 * @param {Element} parent
 * @param {Element[]} wanted
 */
export function placeChildren(parent, wanted) {
  const staying = new Set(wanted);
  for (const child of [...parent.children]) if (!staying.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of wanted) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Whether keys such as Ctrl+Z are for the text in an element. A field that shows a stored value
 * has no typing to undo.
 * @param {EventTarget | null} target
 */
export function isTyping(target) {
  return target instanceof Element && target.matches(
    'textarea, dialog *, input:not([type=checkbox], .field), input.field.typed');
}
