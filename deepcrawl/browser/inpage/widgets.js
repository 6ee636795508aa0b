// Controls that scripts draw: suggestion lists, comboboxes, calendars, steppers and sliders.

const isBlock = (element) => !getComputedStyle(element).display.startsWith("inline");

// The rows of the list that `open` makes appear.
async function rowsOpenedBy(open) {
  const ROWS = "[role=option],[role=menuitem],li";
  const before = new Set(shownWithin(document, ROWS)), added = new Set();
  const observer = new MutationObserver((changes) => changes.forEach((c) => c.addedNodes.forEach((n) => added.add(n))));
  observer.observe(document, { childList: true, subtree: true });
  open();
  await settle();
  observer.disconnect();
  const options = shownWithin(document, "[role=option]").filter((row) => !row.closest("select") && (!before.has(row) || !row.closest("[aria-multiselectable]")));
  let rows = options.length ? options : shownWithin(document, ROWS).filter((row) => !before.has(row));
  if (!rows.length) {
    const fresh = [...added].filter((node) => node.isConnected && node.nodeType === Node.ELEMENT_NODE);
    rows = fresh.flatMap((node) => [node, ...node.querySelectorAll("*")])
      .filter((row) => isShown(row) && isBlock(row) && ![...row.children].some(isBlock) && !row.closest("[aria-live],[role=status]"));
  }
  return rows.filter((row) => textOf(row) && !isDisabled(row) && !says(fold(textOf(row)), WORDS.no_suggestion));
}

const suggestions = (box, text) => rowsOpenedBy(() => { press(box); type(box, text); });

function best(rows, text) {
  const wanted = fold(text);
  const tests = [
    (shown) => fold(shown) === wanted,
    (shown) => shown.split(/[^\p{L}\p{N}]+/u).includes(text),
    (shown) => ` ${fold(shown)} `.includes(` ${wanted} `),
    (shown) => ` ${fold(shown)}`.includes(` ${wanted}`),
  ];
  for (const test of tests) {
    const row = rows.find((candidate) => test(textOf(candidate)));
    if (row) return row;
  }
  return rows.length === 1 && rows[0].matches("[role=option],li") ? rows[0] : null;
}

async function closeList(widget) {
  tap(document.activeElement ?? widget, "Escape");
  await settle();
  if (widget.getAttribute("aria-expanded") === "true") { press(widget); await settle(); }
}

async function widgetRows(widget) {
  await reveal(widget);
  if (widget.getAttribute("role") === "listbox") return shownWithin(widget, "[role=option]");
  return rowsOpenedBy(() => press(widget));
}

async function chooseInWidget(widget, values) {
  for (const value of values.length ? values.map((text) => text.replaceAll("\u200b", "")) : [""]) {
    if (textOf(widget) === value) continue;
    const rows = await widgetRows(widget);
    const row = rows.find((r) => textOf(r) === value) ?? rows.find((r) => (r.dataset.value ?? r.getAttribute("value")) === value);
    if (row && row.getAttribute("aria-selected") !== "true") { press(row); await settle(); }
    if (widget.getAttribute("aria-expanded") === "true") await closeList(widget);
    if (!row && value) throw new Unfillable(`a list does not offer '${value}'`);
  }
}

// The texts that a control offers: a box's suggestions for `text`, or a combobox's options.
async function offered(path, text) {
  const control = await find(path);
  let rows = text ? await suggestions(control, text) : await widgetRows(control);
  if (text && !rows.length) rows = await rowsOpenedBy(() => { type(control, ""); tap(control, "ArrowDown"); }); // all that it has
  const texts = rows.map(textOf);
  await closeList(control);
  return { texts };
}

const dayNumber = (cell) => /^\d\d?$/.test(cell.textContent.trim()) ? Number(cell.textContent) : 0;

// The months on show, each with its cells from the first day on.
function monthsShown() {
  const cells = [...document.body.querySelectorAll(":not(:has(*),option)")].filter((cell) => dayNumber(cell) && isShown(cell));
  const months = [];
  for (let start = 0; start < cells.length; start++) {
    let length = 0;
    while (cells[start + length] && dayNumber(cells[start + length]) === length + 1) length++;
    if (length >= 28) months.push(cells.slice(start, start + length));
  }
  return months.map((days) => ({ days, ...headingOf(days) })).filter((month) => month.index !== undefined);
}

function headingOf(days) {
  const spellings = (month) => [document.documentElement.lang || "en", "en"].flatMap((language) =>
    ["long", "short"].map((style) => new Date(2001, month, 1).toLocaleString(language.replace("_", "-"), { month: style })));
  for (let box = days[0].parentElement; box; box = box.parentElement) {
    if (!box.contains(days.at(-1))) continue;
    for (const heading of [box, box.previousElementSibling].filter(Boolean)) {
      const chosen = [...heading.querySelectorAll("select,input")].map((c) => c.selectedOptions?.[0]?.text ?? c.value);
      for (const text of [chosen.join(" "), textOf(heading)].map(fold)) {
        const month = [...Array(12).keys()].find((m) => says(text, spellings(m)));
        const year = `${chosen.join(" ")} ${text}`.match(/\b(19|20)\d\d\b/)?.[0];
        if (month !== undefined && year) return { box, index: Number(year) * 12 + month };
      }
    }
  }
  return {};
}

function controlNear(box, words, signs = []) {
  const named = (element) => fold(`${element.className} ${captionOf(element)}`.replace(/([a-z])([A-Z])/g, "$1 $2"));
  for (let up = 0; box && up < 5; box = box.parentElement, up++) {
    const control = shownWithin(box, `${BUTTONS},span[class],div[class]:not(:has(div,table)),th[class]`)
      .find((c) => !dayNumber(c) && c.textContent.length < 30 && !(c.form && c.type === "submit") &&
        (signs.includes(textOf(c)) || says(named(c), words)));
    if (control) return control;
  }
  return null;
}

async function pickDay(box, iso) {
  const [year, month, day] = iso.split("-").map(Number), wanted = year * 12 + month - 1;
  for (const opener of [box, box.nextElementSibling?.closest("button,img,a,span")]) {
    if (opener && !monthsShown().length) { press(opener); await settle(); }
  }
  for (let turns = 0; turns < 600; turns++) {
    const months = monthsShown(), found = months.find((shown) => shown.index === wanted);
    if (!months.length) return false;
    if (found) {
      const cell = found.days[day - 1];
      if (isDisabled(cell) || cell.closest("[class*=disabled i]")?.textContent.length < 20) break;
      press(cell);
      await settle();
      const done = monthsShown().length && controlNear(monthsShown()[0].box, WORDS.done);
      if (done) press(done);
      return true;
    }
    const turner = wanted > months[0].index
      ? controlNear(months.at(-1).box, WORDS.forward, [">", "›", "»", "→"])
      : controlNear(months[0].box, WORDS.backward, ["<", "‹", "«", "←"]);
    if (turner) { press(turner); await settle(); }
    if (monthsShown()[0]?.index === months[0].index) break;
  }
  throw new Unfillable(`the calendar does not offer ${iso}`);
}

async function stepTo(target, read, move) {
  for (let before = NaN; read() !== target && read() !== before;) {
    before = read();
    const up = before < target;
    move(up);
    await Promise.resolve(); // frameworks apply an event's changes in a microtask
    if (read() === before) await settle();
    if (up === read() > target) break; // its steps pass over the value
  }
  return read() === target;
}

function step(box, target) {
  const more = controlNear(box.parentElement, WORDS.more, ["+"]), less = controlNear(box.parentElement, WORDS.less, ["-", "−", "–"]);
  return more && less && stepTo(target, () => Number(box.value), (up) => press(up ? more : less));
}

async function slide(slider, target) {
  slider.focus();
  const read = () => Number(slider.getAttribute("aria-valuenow"));
  const keys = slider.getAttribute("role") === "slider" ? ["ArrowLeft", "ArrowRight"] : ["ArrowDown", "ArrowUp"];
  if (!await stepTo(target, read, (up) => tap(slider, keys[Number(up)]))) throw new Unfillable(`a slider does not reach ${target}`);
}
