// The list beside the map, and the command above it.

const PAGE = 100;
const list = byId("list");
let listing = {items: []}, shownCount = 0, selected = -1;

// `next` has a heading, its items, each item's two lines, and what choosing and opening one do.
function showList(next) {
  listing = next;
  shownCount = 0;
  byId("about").textContent = byId("about").title = next.heading;
  list.replaceChildren();
  byId("scroller").scrollTop = 0;
  showUpTo(PAGE);
}

function showUpTo(wanted) {
  for (; shownCount < Math.min(wanted, listing.items.length); shownCount++) {
    const [first, second] = listing.lines(listing.items[shownCount]);
    const row = Object.assign(document.createElement("li"), {id: "row-" + shownCount, role: "option", textContent: first});
    row.append(Object.assign(document.createElement("small"), {textContent: second}));
    list.append(row);
  }
  byId("more").hidden = shownCount === listing.items.length;
  byId("more").textContent = `${shownCount.toLocaleString("en")} of ${listing.items.length.toLocaleString("en")}: show more`;
}

function showSelected(item) {
  list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  list.removeAttribute("aria-activedescendant");
  selected = listing.items.indexOf(item);
  if (selected < 0) return;
  showUpTo(PAGE * Math.ceil((selected + 1) / PAGE));
  list.children[selected].setAttribute("aria-selected", true);
  list.setAttribute("aria-activedescendant", "row-" + selected);
}

function showOffer(subject, seeds) {
  byId("subject").textContent = byId("subject").title = subject;
  byId("command").textContent = seeds.length ? "skipplay start " + seeds.map(id => "--seed " + id).join(" ") : "";
  Object.assign(byId("copy"), {disabled: !seeds.length, textContent: "Copy"});
}

// The second click of a double one would land in the list that the first one opened.
list.onclick = event => {
  const row = event.target.closest("li");
  if (row && event.detail < 2) listing.open(listing.items[[...list.children].indexOf(row)]);
};

list.onkeydown = event => {
  const moves = {ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Home: -Infinity, End: shownCount - 1 - selected};
  if (event.key in moves && shownCount) {
    listing.choose(listing.items[clamp(selected + moves[event.key], 0, listing.items.length - 1)]);
    list.children[selected].scrollIntoView({block: "nearest"});
    event.preventDefault();
  } else if (event.key === "Enter" && selected >= 0) listing.enter(listing.items[selected]);
};

byId("more").onclick = () => showUpTo(shownCount + 5 * PAGE);

// Where a page may not write to the clipboard, the command is left selected.
async function copyCommand() {
  try {
    await navigator.clipboard.writeText(byId("command").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(byId("command"));
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Ctrl+C";
  }
}
byId("copy").onclick = copyCommand;
