// Pointing at a person, in the picture or on a card, traces their links.

function trace({ target }) {
  const picture = document.querySelector(".picture");
  if (!picture) return;
  const id = target.closest?.("[data-person]")?.dataset.person;
  const lit = new Set([id]);
  for (const link of picture.querySelectorAll("path")) {
    const ends = [link.dataset.a, link.dataset.b];
    link.classList.toggle("lit", ends.includes(id));
    if (ends.includes(id)) ends.forEach((end) => lit.add(end));
  }
  for (const each of document.querySelectorAll("[data-person]")) {
    const inPicture = picture.contains(each);
    each.classList.toggle("lit", inPicture ? lit.has(each.dataset.person) : each.dataset.person === id);
  }
  const dot = [...picture.querySelectorAll("a")].find((each) => each.dataset.person === id);
  picture.classList.toggle("tracing", Boolean(dot));
  const caption = document.querySelector(".caption");
  caption.textContent = dot?.dataset.told ?? caption.dataset.hint;
}

document.addEventListener("pointerover", trace);
document.addEventListener("focusin", trace);
