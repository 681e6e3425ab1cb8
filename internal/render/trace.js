// Shows one step at a time. Without this script, the page lists them all.
"use strict";

/** @type {HTMLAnchorElement[]} */
const links = Array.from(document.querySelectorAll("nav a"));
/** @type {HTMLElement[]} */
const sections = Array.from(document.querySelectorAll("main section"));
/** @type {number[]} */
const failures = links.flatMap((link, index) => (link.classList.contains("failed") ? [index] : []));
let current = 0;

/** @param {number} index */
function conceal(index) {
  sections[index].hidden = true;
  links[index].tabIndex = -1;
  links[index].removeAttribute("aria-current");
}

/** @param {number} index */
function show(index) {
  conceal(current);
  current = Math.max(0, Math.min(index, links.length - 1));
  const section = sections[current];
  const repeat = section.querySelector("[data-same-as]");
  repeat?.replaceWith(document.querySelector(`#${repeat.getAttribute("data-same-as")} > figure`).cloneNode(true));
  section.hidden = false;
  links[current].tabIndex = 0;
  links[current].setAttribute("aria-current", "step");
  links[current].focus();
  history.replaceState(null, "", links[current].hash);
}

/**
 * @param {string} key
 * @returns {number | undefined} the step that the key leads to
 */
function stepFor(key) {
  switch (key) {
    case "ArrowDown": case "ArrowRight": case "j": return current + 1;
    case "ArrowUp": case "ArrowLeft": case "k": return current - 1;
    case "Home": return 0;
    case "End": return links.length - 1;
    case "f": return failures.find((index) => index > current) ?? failures[0];
    default: return undefined;
  }
}

/** @param {number} otherwise the step to show if the address names none */
function followAddress(otherwise) {
  const index = links.findIndex((link) => link.hash === location.hash);
  show(index < 0 ? otherwise : index);
}

if (links.length > 0) {
  links.forEach((_, index) => conceal(index));
  followAddress(failures.at(-1) ?? 0);
  // A browser moves the focus to the address's target when it has loaded the page.
  addEventListener("load", () => links[current].focus());
  addEventListener("hashchange", () => followAddress(current));
  addEventListener("keydown", (event) => {
    const index = stepFor(event.key);
    if (index !== undefined && !(event.ctrlKey || event.altKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      show(index);
    }
  });
}
