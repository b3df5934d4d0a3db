const AT_ONCE = 10;
const [input, summary, list, more] = ["q", "summary", "results", "more"].map((id) =>
  document.getElementById(id),
);
const pagefind = import("../pagefind/pagefind.js");
const UNSPACED = /[{{ unspaced }}]+/gu;
let waiting = [];

// Where words have no bounds, the index holds every two neighbours.
const inPairs = (words) =>
  words.replace(UNSPACED, (run) => {
    const letters = [...run];
    return ` ${letters.slice(1).map((next, place) => letters[place] + next).join(" ") || run} `;
  });

const add = (parent, tag, properties) =>
  parent.appendChild(Object.assign(document.createElement(tag), properties));

// Only text goes into the page. The marks in an excerpt are made anew.
function show(result) {
  const card = add(list, "article", { className: "card" });
  const about = [result.meta.blog, result.meta.date].filter(Boolean).join(" · ");
  add(card, "p", { className: "byline", textContent: about });
  const words = add(card, "div", { dir: "auto" });
  const href = `..${result.raw_url}`;
  add(add(words, "h2"), "a", { href, textContent: result.meta.title });
  const excerpt = add(words, "p", { className: "excerpt" });
  if (input.value.match(UNSPACED)) return excerpt.append(result.meta.about ?? "");
  for (const node of new DOMParser().parseFromString(result.excerpt, "text/html").body.childNodes) {
    add(excerpt, node.nodeName === "MARK" ? "mark" : "span", { textContent: node.textContent });
  }
}

async function showMore(afresh) {
  const mine = waiting;
  const results = await Promise.all(mine.splice(0, AT_ONCE).map((result) => result.data()));
  if (mine !== waiting) return;
  if (afresh) list.replaceChildren();
  results.forEach(show);
  more.hidden = !waiting.length;
}

async function search() {
  const words = input.value.trim();
  history.replaceState(null, "", words ? `?q=${encodeURIComponent(words)}` : "./");
  let found;
  try {
    found = await (await pagefind).debouncedSearch(inPairs(words).trim(), {}, 150);
  } catch {
    summary.textContent = "There is nothing to search yet.";
    return;
  }
  if (!found) return; // a later search has taken over
  waiting = words ? found.results : [];
  const count = `${waiting.length} post${waiting.length === 1 ? "" : "s"}`;
  summary.textContent = words && (waiting.length ? count : "No post has those words. Try fewer.");
  await showMore(true);
}

input.addEventListener("input", search);
input.form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => showMore(false));
input.value ||= new URLSearchParams(location.search).get("q") ?? "";
if (input.value) search();
