// Finding, clicking and setting a page's controls.

class Unfillable extends Error {}

const textOf = (element) => (element.innerText ?? element.textContent).replace(/[\s\u200b]+/g, " ").trim();
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ") ?? "";
const captionOf = (element) => fold(
  element.getAttribute("aria-label") || textOf(element) || element.value || element.title || "");
const says = (text, phrases) => phrases.some((phrase) => ` ${text} `.includes(` ${fold(phrase)} `));
const shownWithin = (root, selector) => [...root.querySelectorAll(selector)].filter(isShown);
const isDisabled = (element) => element.closest(":disabled,[aria-disabled=true]") !== null;
const BUTTONS = "button,a,[role=button],input[type=button],input[type=submit]";

// An XPath, and after each " >> css=" a selector inside the shadow root reached so far.
function lookUp(path) {
  const [xpath, ...shadowed] = path.split(" >> css=:scope > ");
  let element = document.evaluate(xpath, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue;
  for (const selector of shadowed) element = element?.shadowRoot?.querySelector(`:host > ${selector}`);
  return element;
}

async function find(path) {
  if (!lookUp(path)) await awaitChange(5000, [], false);
  const element = lookUp(path);
  if (!element) throw new Unfillable("a control is no longer on the page");
  return element;
}

// Handlers sit on the element or on something in it, and events bubble.
function innermost(element) {
  while (element.childElementCount === 1 && element.textContent.trim() &&
    element.firstElementChild.textContent.trim() === element.textContent.trim()) {
    element = element.firstElementChild;
  }
  return element;
}

function press(target) {
  const element = innermost(target);
  const box = element.getBoundingClientRect();
  const init = { bubbles: true, cancelable: true, composed: true, view: window, detail: 1, isPrimary: true,
    pointerType: "mouse", clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
  for (const phase of ["over", "move", "down", "up"]) {
    element.dispatchEvent(new PointerEvent(`pointer${phase}`, init));
    const unhandled = element.dispatchEvent(new MouseEvent(`mouse${phase}`, init));
    if (phase === "down" && unhandled) target.focus?.({ preventScroll: true });
  }
  element.dispatchEvent(new PointerEvent("click", init));
}

const KEY_CODES = { Escape: 27, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };
function key(element, type, name) {
  const keyCode = KEY_CODES[name] ?? name.toUpperCase().charCodeAt(0);
  element.dispatchEvent(new KeyboardEvent(type, { key: name, keyCode, which: keyCode, bubbles: true, cancelable: true, composed: true }));
}
const tap = (element, name) => { key(element, "keydown", name); key(element, "keyup", name); };

function announce(element) {
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

// Frameworks shadow an input's `value` to notice scripts; the prototype's setter goes unnoticed,
// as a person's typing does.
function setValue(input, text) {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(input), "value").set.call(input, text);
  announce(input);
}

// Open the tabs and collapsed panels that hide an element.
async function reveal(element) {
  if (isShown(element)) return;
  const around = [];
  for (let node = element.parentElement; node; node = node.parentElement) around.unshift(node);
  for (const panel of around) {
    if (panel.localName === "details") panel.open = true;
    if (!panel.id || isShown(panel)) continue;
    const id = CSS.escape(panel.id);
    const [opener] = shownWithin(document,
      `[aria-controls~="${id}"],a[href="#${id}"],[data-target="#${id}"],[data-bs-target="#${id}"]`);
    if (opener) { press(opener); await settle(); }
  }
}

async function click(path) {
  const element = await find(path);
  await reveal(element);
  // Buttons are often enabled by a validation that is still running.
  if (isDisabled(element)) await settle();
  if (isDisabled(element)) return { complaint: "the button stays disabled" };
  const complaint = element.type === "submit" && !element.formNoValidate ? complaintOf(element.form) : "";
  press(element);
  // Chromium runs such a link in a later task, and sends the form that it submits later still.
  if (element.closest('a[href^="javascript:" i]')) for (let n = 0; n < 15 && !leaving; n++) await pause(10);
  return { complaint };
}

// What the browser's own validation would say against sending the form.
function complaintOf(form) {
  if (!form || form.hasAttribute("novalidate")) return "";
  const invalid = [...form.querySelectorAll(":invalid")].find((field) => field.validationMessage);
  if (!invalid) return "";
  const label = invalid.labels?.[0] ? textOf(invalid.labels[0]) : invalid.name;
  return `${label}: ${invalid.validationMessage}`;
}

async function focus(path) {
  const element = await find(path);
  await reveal(element);
  element.focus();
  return { complaint: complaintOf(element.form) };
}

async function check(path, on) {
  const box = await find(path);
  const isOn = () => {
    const current = lookUp(path) ?? box;
    return current.checked ?? current.matches("[aria-checked=true],[aria-selected=true],[aria-pressed=true]");
  };
  if (isOn() === on) return;
  await reveal(box);
  if (box.type === "radio" && !on) { box.checked = false; announce(box); } else press(box);
  await settle();
  if (isOn() !== on && !leaving) throw new Unfillable("a box does not take its tick");
}

async function choose(path, values) {
  const select = await find(path);
  if (select.localName !== "select") return chooseInWidget(select, values);
  const lacking = () => values.find((value) => ![...select.options].some((o) => o.value === value && !o.disabled));
  if (lacking() !== undefined) await awaitChange(5000, [], false);
  if (lacking() !== undefined) throw new Unfillable(`a list does not offer '${lacking()}'`);
  const wanted = values.length || select.multiple ? values : [""];
  if ([...select.options].every((option) => option.selected === wanted.includes(option.value))) return;
  if (select.multiple) for (const option of select.options) option.selected = wanted.includes(option.value);
  else select.value = wanted[0];
  announce(select);
}

function type(box, text) {
  box.focus({ preventScroll: true });
  key(box, "keydown", text.at(-1) ?? "x");
  if (box.isContentEditable) getSelection().selectAllChildren(box); else box.select();
  const typable = box.isContentEditable || /^(text|search|tel|url|email|textarea)$/.test(box.type);
  const typed = typable && box.matches(":focus") && document.execCommand(text ? "insertText" : "delete", false, text);
  if (!typed && !box.isContentEditable) setValue(box, text);
  key(box, "keyup", text.at(-1) ?? "x");
}

async function fill(path, text, pick, day) {
  const box = await find(path);
  const held = () => (lookUp(path) ?? box).value ?? textOf(box);
  if (held() === text && !pick) return;
  await reveal(box);
  if (box.matches("[role=slider],[role=spinbutton]:not(input)")) return slide(box, Number(text));
  if (box.readOnly && day && await pickDay(box, day)) return;
  if (box.readOnly && /^\d+$/.test(text) && await step(box, Number(text))) return;
  if (pick && text) {
    const suggestion = best(await suggestions(box, text), text);
    if (suggestion) { press(suggestion); return; }
  } else type(box, text);
  box.blur();
  await settle();
  // A modal calendar opens as its box gets the focus, and locks the form until a day is confirmed.
  if (day && !leaving && isDisabled(box) && await pickDay(box, day)) return;
  if (!text || held() || leaving) return;
  if (!pick) return fill(path, text, true, day); // a box that drops free text wants a suggestion
  throw new Unfillable(`a box does not keep '${text}'`);
}

function hasOwnScroller(list) {
  for (let node = list; node && node !== document.body; node = node.parentElement) {
    if (node.scrollHeight > node.clientHeight + 50 && /auto|scroll/.test(getComputedStyle(node).overflowY)) return true;
  }
  return false;
}

// Bring the list's last row to the top. That reaches the end of a growing list, and moves a list
// that reuses its rows on by no more than it shows.
async function scrollList(near, inner) {
  const weight = (list) => list.textContent.includes(near) ? list.childElementCount : 0;
  const lists = [...document.body.querySelectorAll(":has(> :nth-child(3))")].filter(isShown);
  const list = lists.reduce((best, next) => weight(next) >= weight(best) ? next : best, document.body);
  if (inner && !hasOwnScroller(list)) return;
  const rows = [...list.children].filter((row) => row.textContent.trim() && row.getClientRects().length);
  const last = rows.reduce((low, row) => row.getBoundingClientRect().top > low.getBoundingClientRect().top ? row : low, rows[0]);
  const before = list.textContent;
  const observed = async () => { // scroll and intersection events come with the next frame
    for (let frame = 0; frame < 2; frame++) await new Promise(native.requestAnimationFrame);
    await settle();
  };
  last?.scrollIntoView({ block: "start", behavior: "instant" });
  await observed();
  if (list.isConnected && list.textContent === before) {
    for (let node = list; node; node = node.parentElement) node.scrollTo({ top: node.scrollHeight, behavior: "instant" });
    await observed();
  }
}

// Refuse a consent banner where it can be refused. One that cannot is left alone: it does not
// stop our clicks.
async function declineConsent() {
  for (const button of document.querySelectorAll(BUTTONS)) {
    const caption = fold(button.textContent || button.value || "");
    if (caption.length > 50 || !says(caption, WORDS.decline) || !isShown(button)) continue;
    for (let banner = button.parentElement, up = 0; banner && banner !== document.body && up < 5; banner = banner.parentElement, up++) {
      if (says(fold(banner.textContent.slice(0, 3000)), WORDS.consent)) {
        startTurn(300);
        press(button);
        return { declined: true };
      }
    }
  }
  return { declined: false };
}
