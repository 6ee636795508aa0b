// Runs in the site's pages: reports what the user does, and outlines what the wrapper matches.
(snapshot) => {
  if (window !== top) return;
  const report = window.__oxpathReport, ACTED = Symbol.for("oxpath.acted");
  const CONTROLS = "a, button, summary, input, [onclick], [role], [tabindex]";
  const PRESSED = ["submit", "button", "image", "reset"];
  const OUTLINES = {
    action: "2px dashed #7c3aed", record: "2px solid #2563eb", value: "1px solid #16a34a",
    next: "3px solid #ea580c", hover: "2px dotted #dc2626",
  };
  const TINT = "background-color: #16a34a33 !important";
  // Rules by position leave the document as it is, so no path can come to depend on them.
  const matched = new CSSStyleSheet(), hovered = new CSSStyleSheet();
  let pointing = false, typedInto = null, entered = false, timer;

  function outline(sheet, places) {
    const selector = (place) => [":root", ...place.map((n) => `:nth-child(${n})`)].join(">");
    const rules = Object.entries(places).flatMap(([kind, list]) => list.map((place) =>
      `${selector(place)} { outline: ${OUTLINES[kind]} !important; ${kind === "value" ? TINT : ""} }`));
    sheet.replaceSync(rules.join("\n"));
    if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
  }

  function placeOf(element) {
    const parent = element.parentElement;
    return parent ? [...placeOf(parent), [...parent.children].indexOf(element) + 1] : [];
  }

  // The page is taken before the site handles the event, which may replace it.
  function send(target, message) {
    document[ACTED] = target;
    report({ ...message, page: snapshot({ visibility: true, styles: [], properties: [] }) });
  }

  function act(target, event, text = null) {
    typedInto = null;
    send(target, { type: "act", event, text });
  }

  const on = (name, handle) => addEventListener(name, (event) => {
    if (event.target instanceof Element) handle(event.target, event);
  }, true);

  for (const name of ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "dblclick"]) {
    on(name, (target, event) => {
      if (!pointing) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (name === "click") send(target, { type: "point" });
    });
  }
  on("mouseover", (target) => outline(hovered, { hover: pointing ? [placeOf(target)] : [] }));

  on("click", (target, event) => {
    // Enter in a box clicks the form's button, and a label clicks its field.
    if (!event.isTrusted || entered || target.closest("label")?.control || target.closest("select, textarea")) return;
    const control = target.closest(CONTROLS);
    if (control?.localName === "input" && ["checkbox", "radio"].includes(control.type)) return;
    const isBox = control?.localName === "input" && !PRESSED.includes(control.type);
    if (isBox ? !control.readOnly : !control && getComputedStyle(target).cursor !== "pointer") return;
    target.closest("[target=_blank i]")?.removeAttribute("target");
    act(target.closest("a, button") ?? target, "click");
  });

  on("input", (target, event) => {
    if (target.localName === "select") return act(target, "", [...target.selectedOptions].map((o) => o.text).join(", "));
    if (!event.isTrusted && target !== typedInto && target !== document.activeElement) return;
    if (["checkbox", "radio"].includes(target.type)) return act(target, target.checked ? "check" : "uncheck");
    const text = target.type === "password" ? null : target.value ?? target.innerText;
    if (target === typedInto) return report({ type: "retype", text });
    act(target, "", text);
    typedInto = target;
  });

  on("keydown", (target, event) => {
    if (event.key !== "Enter" || !event.isTrusted || target.localName !== "input") return;
    act(target, "pressenter");
    entered = true;
  });
  for (const name of ["keyup", "pointerdown"]) on(name, () => { entered = false; });

  const look = () => send(null, { type: "look" });
  const lookSoon = () => { timer ??= setTimeout(() => { timer = null; look(); }, 300); };
  addEventListener("DOMContentLoaded", () => {
    new MutationObserver(lookSoon).observe(document, { childList: true, subtree: true });
    look();
  });
  addEventListener("pageshow", (event) => event.persisted && look());

  Object.defineProperty(window, "__oxpathShow", {
    value(state) {
      pointing = state.pointing;
      if (!state.typing) typedInto = null;
      outline(matched, state.places);
      if (!pointing) outline(hovered, {});
    },
  });
}
