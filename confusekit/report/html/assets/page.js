// The page is complete without this script, which only shows, hides and moves its parts.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function setUpTheme() {
  const root = document.documentElement;
  const key = "confusekit-theme";
  // A browser may deny storage to a file; the switch then lasts until a reload.
  const withStorage = (use) => {
    try {
      use(localStorage);
    } catch {}
  };
  withStorage((storage) => storage[key] && (root.dataset.theme = storage[key]));
  byId("theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(key, root.dataset.theme));
  });
}

// The address names a view or a finding, so that Back works and a finding can be linked to.
function showAddress() {
  const target = byId(location.hash.slice(1));
  const view = target?.closest(".view") ?? byId("findings");
  for (const link of all("nav a")) {
    const linked = byId(link.hash.slice(1));
    linked.hidden = linked !== view;
    link.ariaCurrent = linked === view ? "page" : null;
  }
  if (target?.matches(".finding")) {
    if (target.hidden) byId("clear").click();
    if (target.hidden) byId("far").querySelector("button").click();
    target.querySelector("details").open = true;
    target.scrollIntoView({ block: "nearest" });
    target.querySelector("summary").focus({ preventScroll: true });
  } else if (history.state?.leftFromMap) {
    view.querySelector("[aria-selected=true]")?.focus();
  }
}

// Without case and accents; and again with umlauts spelled out, as in "Hauptmenue".
function spellings(text) {
  const plain = text.normalize("NFD").toLowerCase().replaceAll("’", "'").replaceAll("ß", "ss");
  const spelledOut = plain.replace(/([aou])\u0308/g, "$1e");
  return [plain, spelledOut].map((each) => each.replace(/[\u0300-\u036f]/g, ""));
}

function setUpFindings(list) {
  const searched = "bdi, code, .kind";
  const findings = all(".finding", list).map((element) => ({
    element,
    ...element.dataset,
    intents: element.dataset.intents.trim().split(" "),
    words: element.querySelector(".spans").textContent,
    place: element.querySelector(".place").textContent,
    text: spellings(all(searched, element).map((part) => part.textContent).join("\n")).join("\n"),
  }));
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const orders = {
    rank: (a, b) => a.rank - b.rank,
    rate: (a, b) => b.rate - a.rate,
    distance: (a, b) => a.distance - b.distance,
    words: (a, b) => compare(a.words, b.words),
    place: (a, b) => compare(a.place, b.place),
    intents: (a, b) => b.intents.length - a.intents.length,
    family: (a, b) => b.family - a.family,
  };
  const [search, kind, intent, order, far] = ["search", "kind", "intent", "order", "far"].map(byId);
  const riskBoxes = all("[name=risk]");

  // Where the example is of another intent than the chosen one, that intent's own stands in.
  function showExample({ element }) {
    const own = intent.value && element.querySelector(`[data-intent="${intent.value}"]:has(bdi)`);
    const standIn = element.querySelector(".stand-in");
    standIn.hidden = !own;
    standIn.replaceChildren(...(own ? own.cloneNode(true).childNodes : []));
  }

  function filter() {
    const terms = search.value.split(/\s+/).map(spellings);
    const risks = riskBoxes.filter((box) => box.checked).map((box) => box.value);
    const matching = findings.filter(
      (finding) =>
        (!kind.value || finding.kind === kind.value) &&
        (!intent.value || finding.intents.includes(intent.value)) &&
        terms.every((ways) => ways.some((term) => finding.text.includes(term))),
    );
    const shown = new Set(matching.filter((finding) => risks.includes(finding.risk)));
    for (const finding of findings) finding.element.hidden = !shown.has(finding);
    shown.forEach(showExample);
    const listed = findings.filter((finding) => finding.risk !== "low" || risks.includes("low"));
    const unlisted = matching.filter((finding) => finding.risk === "low" && !shown.has(finding));
    byId("shown").value = `${shown.size} of ${listed.length}`;
    byId("no-match").hidden = shown.size > 0;
    far.hidden = unlisted.length === 0;
    far.querySelector("span").textContent = unlisted.length;
    byId("clear").disabled =
      !(search.value || kind.value || intent.value) &&
      riskBoxes.every((box) => box.checked === box.defaultChecked);
  }

  function sort() {
    for (const { element } of findings.toSorted(orders[order.value])) list.append(element);
  }

  function clear() {
    search.value = kind.value = intent.value = "";
    for (const box of riskBoxes) box.checked = box.defaultChecked;
  }

  for (const control of [search, kind, intent, ...riskBoxes]) control.addEventListener("input", filter);
  order.addEventListener("input", sort);
  byId("clear").addEventListener("click", () => {
    clear();
    filter();
    search.focus();
  });
  far.querySelector("button").addEventListener("click", () => {
    const first = list.querySelector("[data-risk=low]");
    riskBoxes.at(-1).checked = true;
    filter();
    first.querySelector("summary").focus();
  });
  byId("by-intent")?.addEventListener("click", (event) => {
    const link = event.target.closest("[data-intent]");
    if (!link) return;
    event.preventDefault();
    clear();
    intent.value = link.dataset.intent;
    filter();
    intent.focus();
  });
  // Enter and Space on a row click it too. The row opens or closes after this.
  list.addEventListener("click", ({ target }) => {
    const details = target.closest("summary")?.parentElement;
    if (!details) return;
    const own = `#${details.parentElement.id}`;
    if (!details.open || location.hash === own) {
      history.replaceState(null, "", details.open ? "#findings" : own);
    }
  });
  // A link to the present address fires no event.
  byId("findings").addEventListener("click", ({ target }) => {
    if (target.closest("a[href^='#finding-']")?.hash === location.hash) showAddress();
  });
  onKeys(byId("findings"), (event) => {
    const keys = event.target === search ? { ArrowDown: 1 } : { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
    if (!keys[event.key] || !event.target.matches(".finding summary, #search")) return false;
    const stops = [search, ...all(".finding:not([hidden]) summary", list)];
    stops[stops.indexOf(event.target) + keys[event.key]]?.focus();
    return true;
  });
  onKeys(document, (event) => {
    if (event.key !== "/" || event.target === search) return false;
    if (byId("findings").hidden) {
      history.pushState(null, "", "#findings");
      showAddress();
    }
    search.select();
    search.focus();
    return true;
  });
  filter();
  // A browser restores the controls after a reload or Back.
  addEventListener("pageshow", () => {
    filter();
    if (order.value !== "rank") sort();
  });
}

function setUpHeatMap(table) {
  let chosen;

  function mark(cell, isChosen) {
    cell.tabIndex = isChosen ? 0 : -1;
    cell.ariaSelected = isChosen;
    for (const heading of [cell.parentElement.cells[0], table.rows[0].cells[cell.cellIndex]]) {
      heading.classList.toggle("chosen", isChosen);
    }
  }

  function choose(cell) {
    if (chosen) mark(chosen, false);
    mark((chosen = cell), true);
    byId("cell").replaceChildren(byId(cell.dataset.cell).content.cloneNode(true));
  }

  table.addEventListener("focusin", ({ target }) => target.dataset.cell && choose(target));
  table.addEventListener("click", ({ target }) => {
    if (target.dataset.cell) byId("cell").scrollIntoView({ block: "nearest" });
  });
  byId("cell").addEventListener("click", ({ target }) => {
    if (target.closest("a")) history.replaceState({ leftFromMap: true }, "");
  });
  onKeys(table, ({ key }) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[key];
    if (!step) return false;
    let cell = chosen;
    do cell = table.rows[cell.parentElement.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]];
    while (cell && !cell.dataset.cell);
    cell?.focus();
    return true;
  });
  choose(table.querySelector("[data-cell]"));
}

// `handle` returns whether it used the key.
function onKeys(element, handle) {
  element.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey || event.altKey) && handle(event)) event.preventDefault();
  });
}

setUpTheme();
if (byId("finding-list")) setUpFindings(byId("finding-list"));
if (byId("heat-map")) setUpHeatMap(byId("heat-map"));
// On a narrow screen the charts would stand between the verdict and the findings.
if (byId("charts") && matchMedia("(max-width: 1040px)").matches) byId("charts").open = false;
addEventListener("hashchange", showAddress);
// While a page loads, the browser takes the focus away again.
addEventListener("pageshow", showAddress);
showAddress();
