// Everything on the page is built here from nodes, so no string is ever parsed as HTML.
import { ICONS } from "./icons.js";

/** h("a.big", {href, onclick}, "text", node). Attributes and children that are null or false are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  path.setAttribute("d", ICONS[name]);
  return svg;
}

/** Runs `act`, unless the button is busy with an earlier press. It keeps the focus meanwhile. */
export async function whileBusy(element, act) {
  if (element.ariaDisabled) return;
  element.ariaDisabled = "true";
  try {
    await act();
  } finally {
    element.ariaDisabled = null;
  }
}

export function button(selector, act, ...children) {
  const onclick = ({ currentTarget }) => whileBusy(currentTarget, act);
  return h(`button${selector}`, { type: "button", onclick }, children);
}

export function iconButton(name, label, act) {
  return Object.assign(button(".icon-button", act, icon(name)), { ariaLabel: label, title: label });
}

/** A button that people press many times in a row, such as "Next page". */
export function repeatButton(name, label, onclick) {
  const attributes = { type: "button", "aria-label": label, title: label, onclick };
  return h("button.icon-button.repeats", attributes, icon(name));
}

/** The second half of a double click would undo the first, or hit whatever that has put under the pointer. */
export function ignoreDoubleClicks(root) {
  const ignore = (event) => {
    const { detail, target } = event;
    if (detail < 2 || !(target.matches("dialog") || target.closest("a, button:not(.repeats)"))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ["mousedown", "click"]) root.addEventListener(type, ignore, { capture: true });
}

/** Calls `act` when the user or the network comes back, since another tab may have changed things. */
export function onReturn(act) {
  let timer;
  const soon = () => {
    clearTimeout(timer); // one return fires several of these events
    timer = setTimeout(() => navigator.onLine && !document.hidden && act(), 100);
  };
  for (const type of ["visibilitychange", "focus", "online"]) addEventListener(type, soon);
}

/** A boxed remark. `tone` is info, warning or danger. */
export function notice(tone, iconName, ...children) {
  const role = tone === "danger" && "alert";
  return h(`div.notice.${tone}`, { role }, icon(iconName), h("div", {}, ...children));
}

/** What went wrong and, unless the same request is sure to be refused again, a way to repeat it. */
export function failure(error, retry) {
  const isFinal = [400, 403, 404, 410].includes(error.status);
  return notice("danger", "warning", error.message, " ", !isFinal && button(".link", retry, "Try again"));
}
