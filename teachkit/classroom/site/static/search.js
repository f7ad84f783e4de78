// Finds the passages that hold the query. Those that define it come first, then the course's order.

const MAX_RESULT_COUNT = 50;
const EXCERPT_LENGTH = 240;

function normalize(text) {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return ` ${(words ?? []).join(" ")}`;
}

// Returns 0 for no match. Each word of the query may be the start of a longer one.
function rankPassage(passage, query) {
  const text = normalize(passage.text);
  const isLesson = !passage.url.includes("/");
  if (!text.includes(query))
    return Number(
      query
        .trim()
        .split(" ")
        .every((word) => text.includes(` ${word}`)),
    );
  const isDefined = passage.terms.some(
    (term) => normalize(term).includes(query) && term.length < 3 * query.length + 20,
  );
  return 2 + Number(isDefined) + 2 * Number(isLesson);
}

function createResult({ url, title, section, text }, query) {
  const item = document.createElement("li");
  const textContent = section && section !== text ? `${title} › ${section}` : title;
  item.append(Object.assign(document.createElement("a"), { href: url, textContent }));
  const index = text.toLowerCase().indexOf(query.trim().split(" ")[0]);
  const start = Math.max(0, text.lastIndexOf(" ", index - EXCERPT_LENGTH / 3));
  const end = start + EXCERPT_LENGTH;
  const excerpt = `${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  item.append(Object.assign(document.createElement("p"), { textContent: excerpt }));
  return item;
}

const typed = new URLSearchParams(location.search).get("q") ?? "";
const status = document.querySelector(".tk-search-status");
const query = normalize(typed);
document.querySelector("[name=q]").value = typed;
status.textContent = "Searching…";
try {
  const passages = query.trim() ? await (await fetch("search.json")).json() : [];
  const ranked = passages.map((passage) => [rankPassage(passage, query), passage]);
  const matches = ranked.filter(([rank]) => rank).sort(([a], [b]) => b - a);
  const results = matches
    .slice(0, MAX_RESULT_COUNT)
    .map(([, passage]) => createResult(passage, query));
  document.querySelector("ul.search").append(...results);
  status.textContent = `${matches.length || "No"} passage${matches.length === 1 ? "" : "s"} for “${typed}”.`;
} catch {
  status.textContent = "The index could not be loaded. Check your connection, and reload the page.";
}
