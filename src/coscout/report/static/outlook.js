// A figure of the report opens the papers that it counts.

const AT_ONCE = 200;
let evidence, waiting;

function item([title, year, venue, address]) {
  const [row, name, source] = ["li", address ? "a" : "span", "small"].map((tag) => document.createElement(tag));
  Object.assign(name, { textContent: title }, address && { href: address, target: "_blank", rel: "noreferrer" });
  source.textContent = [venue, year].filter(Boolean).join(", ");
  row.append(name, source);
  return row;
}

function showMore(dialog) {
  dialog.querySelector("ol").append(...waiting.splice(0, AT_ONCE).map((row) => item(evidence.papers[row])));
  dialog.querySelector(".more").hidden = !waiting.length;
}

document.addEventListener("click", (event) => {
  const dialog = document.querySelector(".outlook dialog");
  const figure = event.target.closest("a[href^='#papers-']");
  if (figure) {
    event.preventDefault();
    evidence ??= JSON.parse(document.querySelector(".outlook .evidence").textContent);
    const [heading, rows] = evidence.lists[figure.hash.split("-")[1]];
    dialog.querySelector("h3").textContent = `${heading} (${rows.length.toLocaleString("en-GB")})`;
    dialog.querySelector("ol").replaceChildren();
    waiting = [...rows];
    showMore(dialog);
    dialog.showModal();
    dialog.scrollTop = 0;
  } else if (event.target.matches(".outlook .more")) showMore(dialog);
  else if (event.target === dialog) dialog.close();
});
