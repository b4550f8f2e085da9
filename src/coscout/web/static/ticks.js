// Ticks on a person's papers last from page to page, for as long as the browser's tab does.

const form = document.getElementById("split");
const boxes = [...form.elements].filter((element) => element.type === "checkbox");
const key = `ticks ${form.elements.person.value}`;

function save() {
  const ticked = boxes.filter((box) => box.checked);
  const unseen = ticked.filter((box) => box.hidden).length;
  sessionStorage.setItem(key, JSON.stringify(ticked.map((box) => box.value)));
  document.getElementById("ticked").textContent =
    `${ticked.length} ticked${unseen ? `, ${unseen} of them on another page` : ""}.`;
}

function tick(papers) {
  const wanted = new Set(papers);
  for (const box of boxes) box.checked = wanted.has(box.value);
  save(); // forgets the papers that have been split off
}

const restore = () => tick(JSON.parse(sessionStorage.getItem(key)));
for (const box of boxes) box.addEventListener("change", save);
form.addEventListener("reset", () => tick([]));
addEventListener("pageshow", restore);
restore();
