// What the theme leaves undone, above all on a phone.
const SMALLEST_FORMULA = 0.72; // of its full size. One that is still too wide scrolls instead

// Shrink a formula that nearly fits. Whatever still scrolls says so, and takes the keyboard.
function fit(box) {
  const formula = box.matches(".math") && box.querySelector("mjx-math");
  const scroller = box.querySelector("mjx-container[display]") ?? box;
  if (formula) formula.style.fontSize = "";
  const width = formula ? formula.getBoundingClientRect().width : 0;
  const inline = box.matches("span");
  if (inline) box.classList.toggle("too-wide", width > box.closest("p, li, dd, div").clientWidth);
  const blocked = !inline || box.matches(".too-wide");
  const excess = () => (blocked ? scroller.scrollWidth - scroller.clientWidth : 0);
  const share = 0.97 - excess() / width;
  if (excess() > 1 && share >= SMALLEST_FORMULA) formula.style.fontSize = `${100 * share}%`;

  const scrolls = excess() > 1;
  const cue = box.nextElementSibling?.matches(".scroll-cue") && box.nextElementSibling;
  if (scrolls) scroller.tabIndex = 0;
  if (scrolls && !cue) box.insertAdjacentHTML("afterend", '<span class="scroll-cue"></span>');
  if (cue && !scrolls) cue.remove();
}

async function watchWideContent() {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const boxes = document.querySelectorAll(
    "article :is(.math, pre, .cell_output .text_html, .pst-scrollable-table-container)");
  // The page changes size when the window does, and when something is unfolded.
  new ResizeObserver(() => requestAnimationFrame(() => boxes.forEach(fit)))
    .observe(document.querySelector("article") ?? document.body);
}

function letFiguresEnlarge() {
  for (const image of document.querySelectorAll("article .cell_output img")) {
    const button = Object.assign(document.createElement("button"), { className: "enlarge" });
    image.replaceWith(button);
    button.append(image);
    button.addEventListener("click", () => {
      const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged" });
      dialog.innerHTML = "<button>✕ Close</button>";
      dialog.append(image.cloneNode());
      dialog.addEventListener("click", () => dialog.close());
      dialog.addEventListener("close", () => dialog.remove());
      document.body.appendChild(dialog).showModal();
    });
  }
}

function loadScript(path) {
  const src = document.documentElement.dataset.content_root + path;
  return new Promise((onload) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload }));
  });
}

// A page opened from disk may neither download nor fetch a file, but it may run a script.
function saveNotebook(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.ipynb` }).click();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  link?.closest("dialog")?.close(); // the drawer of contents, which would cover the choice
  const notebook = link?.getAttribute("href").match(/^\.\.\/notebooks\/(.+)\.ipynb$/);
  if (notebook) {
    event.preventDefault();
    loadScript(`_static/notebooks/${notebook[1]}.js`);
  }
});

window.addEventListener("load", watchWideContent);
document.addEventListener("DOMContentLoaded", () => {
  letFiguresEnlarge();
  // The bibliography is marked as a list, but its entries are not marked as the list's items.
  document.querySelectorAll(".citation-list > .citation")
    .forEach((entry) => entry.setAttribute("role", "listitem"));
});
