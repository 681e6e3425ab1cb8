// Opens traces and filters the list. Without this script, the page still shows every test and failure.
"use strict";

/** @type {HTMLDialogElement} */
const dialog = document.querySelector("dialog");
/** @type {HTMLInputElement} */
const filter = document.querySelector("input");

/** @param {string} packed a page, as gzip in Base64 */
async function openTrace(packed) {
  const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  // Without a base, the trace's links to its steps would lead to this page.
  const srcdoc = (await new Response(stream).text()).replace("<head>", '<head><base href="about:srcdoc">');
  const frame = Object.assign(document.createElement("iframe"), { title: "Trace", srcdoc });
  frame.addEventListener("load", () => {
    frame.contentWindow.focus();
    // The dialog does not get the keys that go to its frame.
    frame.contentWindow.addEventListener("keydown", (event) => event.key === "Escape" && dialog.close());
  });
  dialog.querySelector("iframe")?.remove();
  dialog.append(frame);
  dialog.showModal();
}

for (const button of document.querySelectorAll("button[data-trace]")) {
  button.hidden = false;
  button.addEventListener("click", () => openTrace(button.dataset.trace));
}

filter.hidden = false;
filter.addEventListener("input", () => {
  const words = filter.value.toLowerCase().split(" ");
  for (const test of document.querySelectorAll("article")) {
    const heading = test.querySelector(".heading").textContent.toLowerCase();
    test.hidden = !words.every((word) => heading.includes(word));
  }
});
