// Ticking one's own papers: a group at once, paper by paper, or all that a few words leave.

const form = document.getElementById("namesakes");
const narrowing = document.getElementById("narrowing");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const groups = [...form.querySelectorAll(".group")].map((item) => ({
  item,
  box: item.querySelector("[name=group]"),
  papers: [...item.querySelectorAll("[data-paper]")],
}));
const row = (paper) => paper.closest("li");
const shown = (papers) => papers.filter((paper) => !row(paper).hidden);

function count() {
  const mine = [];
  for (const { box, papers } of groups) {
    const ticked = papers.filter((paper) => paper.checked);
    box.checked = ticked.length === papers.length;
    box.indeterminate = !box.checked && ticked.length > 0;
    mine.push(...ticked.map((paper) => paper.dataset.paper));
  }
  form.elements.mine.value = mine.join(" ");
  form.querySelector(".primary").disabled = !mine.length;
  document.getElementById("ticked").textContent =
    mine.length ? `${mine.length} paper${mine.length > 1 ? "s" : ""} ticked.` : "Tick at least one paper.";
}

function tick(papers, ticked) {
  for (const paper of papers) paper.checked = ticked;
  count();
}

// A group stays whole if its heading has the words and none of its papers does.
function narrow(text) {
  const words = plain(text).split(/\s+/);
  const has = (element) => words.every((word) => plain(element.textContent).includes(word));
  for (const { item, box, papers } of groups) {
    const matching = new Set(papers.filter((paper) => has(row(paper))));
    const whole = !matching.size && has(box.closest("label"));
    for (const paper of papers) row(paper).hidden = !whole && !matching.has(paper);
    item.hidden = !whole && !matching.size;
    item.querySelector("details").open = matching.size > 0 && matching.size < papers.length;
  }
}

for (const { box, papers } of groups) {
  box.addEventListener("change", () => tick(shown(papers), !shown(papers).every((paper) => paper.checked)));
  for (const paper of papers) paper.addEventListener("change", count);
}
const words = narrowing.querySelector("input");
words.addEventListener("input", () => narrow(words.value));
words.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
for (const button of narrowing.querySelectorAll("button")) {
  button.addEventListener("click", () => tick(shown(groups.flatMap(({ papers }) => papers)), Boolean(button.value)));
}
narrowing.hidden = form.querySelectorAll("[data-paper]").length < 10;
addEventListener("pageshow", count);
count();
