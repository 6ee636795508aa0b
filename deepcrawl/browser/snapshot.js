// Reads a document's controls and the texts near them, with their boxes and styles.
// It only reads: nothing is clicked, scrolled or marked. deepcrawl/schema/tokens.py parses the answer.
(limits) => {
  const TEXTS_BEFORE = 24, TEXTS_AFTER = 12, TEXT_LENGTH = 400;
  const SKIPPED = new Set(["script", "style", "template", "head", "datalist", "svg", "iframe", "object"]);
  const NATIVE = new Set(["input", "select", "textarea", "button"]);
  const BUTTON_TYPES = new Set(["submit", "image", "button", "reset"]);
  const WIDGET_TYPES = new Map([
    ["combobox", "select"], ["listbox", "select"], ["radio", "radio"], ["checkbox", "checkbox"],
    ["switch", "checkbox"], ["textbox", "text"], ["searchbox", "search"], ["slider", "range"],
    ["spinbutton", "number"],
  ]);
  const ATTRIBUTES = [
    "id", "class", "placeholder", "title", "aria-label", "autocomplete", "inputmode", "role", "min",
    "max", "minlength", "maxlength", "tabindex", "formaction", "onclick", "src",
  ];
  const GENERATED_ID = /\d{3}|^:|^«|^_r_|[0-9a-f]{8}|^(ember|ext-|mui-|mat-|react-|radix-|headlessui-|v-|input-|el-id-|rc_)\D*\d/i;

  // A form's own properties are shadowed by its controls' names, so they are read from the prototypes.
  const getter = (type, name) => (node) => Reflect.get(type.prototype, name, node);
  const tagOf = getter(Element, "localName"), typeOf = getter(Node, "nodeType");
  const firstChildOf = getter(Node, "firstChild"), nextOf = getter(Node, "nextSibling");
  const parentNodeOf = getter(Node, "parentNode"), parentElementOf = getter(Node, "parentElement");
  const attribute = (element, name) => Element.prototype.getAttribute.call(element, name) ?? "";
  const has = (element, name) => Element.prototype.hasAttribute.call(element, name);
  const squeeze = (text) => text.replace(/[\u200b\u2060]/g, "").replace(/\s+/g, " ");
  const clean = (text) => squeeze(text.slice(0, 5 * TEXT_LENGTH)).trim().slice(0, TEXT_LENGTH);
  const parentOf = (node) => node.assignedSlot ?? parentElementOf(node) ?? parentNodeOf(node)?.host ?? null;
  const remembered = (compute) => {
    const known = new Map();
    return (key) => {
      if (!known.has(key)) known.set(key, compute(key));
      return known.get(key);
    };
  };
  const styleOf = remembered((element) => getComputedStyle(element));
  const nearest = (test) => {
    const find = remembered((element) => element && (test(element) ? element : find(parentOf(element))));
    return find;
  };
  const enclosingForm = nearest((element) => tagOf(element) === "form");
  const enclosingLabel = nearest((element) => tagOf(element) === "label");
  const enclosingLink = nearest((element) =>
    (tagOf(element) === "a" && !has(element, "name")) || attribute(element, "role") === "button");
  const enclosingBlock = nearest((element) => !/^(inline|contents)$/.test(styleOf(element).display));

  // ---- What a person can see

  const toBox = (r) => [r.left + scrollX, r.top + scrollY, r.right + scrollX, r.bottom + scrollY].map(Math.round);
  const rightToLeft = styleOf(document.body ?? document.documentElement).direction === "rtl";
  const clipper = nearest((element) => {
    const style = styleOf(element);
    if (style.opacity === "0") return true;
    if (/^rect\((0px|1px),? (0px|1px),? (0px|1px)/.test(style.clip) && style.position !== "static") return true;
    if (/^inset\((50|100)%/.test(style.clipPath)) return true;
    if (style.overflow === "visible" || /^(html|body)$/.test(tagOf(element))) return false;
    if (/^(inline|contents)$/.test(style.display)) return false;
    const rect = element.getBoundingClientRect();
    return rect.width < 2 || rect.height < 2;
  });
  const laidOut = nearest((element) => styleOf(element).display !== "contents");
  const seenBox = (element, rect = element.getBoundingClientRect()) => {
    if (rect.width < 2 || rect.height < 2 || clipper(element)) return null;
    if (!laidOut(element).checkVisibility({ visibilityProperty: true })) return null;
    const box = toBox(rect);
    const offPage = rightToLeft ? box[0] > innerWidth + 500 || box[2] < -5000 : box[2] <= 0 || box[0] > 9000;
    return offPage || box[3] <= 0 ? null : box;
  };

  // The styled element that a script shows in place of a select.
  const standIn = remembered((select) => {
    const twin = select.nextElementSibling;
    const copies = twin && /select|chosen/i.test(attribute(twin, "class")) && !twin.querySelector("select,label");
    if (copies && twin.querySelector("[role=combobox]")) return twin;
    if (seenBox(select)) return null;
    const chosen = clean(select.selectedOptions[0]?.text ?? "");
    const stands = (element) =>
      element && !/^(select|label|input)$/.test(tagOf(element)) && seenBox(element) &&
      !element.querySelector("select") &&
      (/select|chosen|combo|dropdown/i.test(attribute(element, "class")) ||
        element.matches("[role=combobox],[aria-haspopup]") ||
        element.querySelector("[role=combobox],[aria-haspopup]") ||
        (chosen && clean(element.textContent) === chosen));
    return [twin, select.previousElementSibling].find(stands) ?? null;
  });
  const controlBox = (element, type) => {
    const box = seenBox(element);
    if (box) return box;
    if (tagOf(element) === "select" && standIn(element)) return seenBox(standIn(element));
    if (type !== "radio" && type !== "checkbox") return null;
    // A styled tick box is hidden, and drawn at the start of its label.
    const label = labelsOf(element).map((each) => seenBox(each)).find(Boolean);
    return label ? [label[0], label[1], label[0] + 2, label[3]] : null;
  };

  // ---- Finding an element again

  const literal = (text) =>
    !text.includes('"') ? `"${text}"` : `concat("${text.split('"').join(`", '"', "`)}")`;
  const placesBy = (keyOf) => {
    const index = remembered((tag) => {
      const counts = new Map(), places = new Map();
      for (const element of document.getElementsByTagName(tag)) {
        const key = keyOf(element);
        counts.set(key, (counts.get(key) ?? 0) + 1);
        places.set(element, counts.get(key));
      }
      return { counts, places };
    });
    return (element) => {
      const { counts, places } = index(tagOf(element)), path = keyOf(element);
      return counts.get(path) === 1 ? path : `(${path})[${places.get(element)}]`;
    };
  };
  const tagTest = (element) => /^[a-z][\w-]*$/.test(tagOf(element)) ? tagOf(element) : "*";
  const withAttributes = (...names) => placesBy((element) =>
    `//${tagTest(element)}` + names.map((name) =>
      has(element, name) ? `[@${name}=${literal(attribute(element, name))}]` : `[not(@${name})]`).join(""));
  const byId = withAttributes("id"), byName = withAttributes("name"), byTag = withAttributes();
  const byNameAndValue = withAttributes("name", "value");
  const siblingPlaces = remembered((parent) => {
    const counts = new Map(), places = new Map();
    for (let child = parent.firstElementChild, n = 1; child; child = child.nextElementSibling, n++) {
      counts.set(tagOf(child), (counts.get(tagOf(child)) ?? 0) + 1);
      places.set(child, { ofTag: counts.get(tagOf(child)), ofAll: n });
    }
    return places;
  });
  const stableId = (element) => GENERATED_ID.test(attribute(element, "id")) ? "" : attribute(element, "id");
  const xpathOf = remembered((element) => {
    const parent = parentNodeOf(element), tag = tagTest(element);
    const place = siblingPlaces(parent).get(element);
    if (element.getRootNode() !== document) {
      // XPath stops at a shadow root; the rest is CSS, chained as Playwright's locators are.
      const step = `${CSS.escape(tagOf(element))}:nth-child(${place.ofAll})`;
      return parent.host ? `${xpathOf(parent.host)} >> css=:scope > ${step}` : `${xpathOf(parent)} > ${step}`;
    }
    if (NATIVE.has(tag) && attribute(element, "name")) {
      const valued = BUTTON_TYPES.has(element.type) || element.type === "radio" || element.type === "checkbox";
      return valued && has(element, "value") ? byNameAndValue(element) : byName(element);
    }
    if (tag !== "*" && stableId(element)) return byId(element);
    if (tag === "form") return byTag(element);
    if (parent === document) return "/*";
    return `${xpathOf(parent)}/${tag}[${tag === "*" ? place.ofAll : place.ofTag}]`;
  });

  // ---- One walk over the composed tree

  const referenced = (element, name) =>
    attribute(element, name).split(/\s+/).map((id) => id && element.getRootNode().getElementById(id)).filter(Boolean);
  const widgetType = (element) => {
    const role = attribute(element, "role");
    if (tagOf(element) === "input" || tagOf(element) === "select" || tagOf(element) === "textarea") return null;
    if (/^(true|plaintext-only)$/.test(attribute(element, "contenteditable"))) return role === "searchbox" ? "search" : "textarea";
    const type = WIDGET_TYPES.get(role) ?? (attribute(element, "aria-haspopup") === "listbox" ? "select" : null);
    if (!type || element.querySelector("input:not([type=hidden]),select,textarea")) return null;
    return role === "listbox" && popups.has(attribute(element, "id")) ? null : type;
  };
  const actsAsButton = (element) =>
    attribute(element, "role") === "button" ||
    (tagOf(element) === "a" && /^\s*(javascript:|#?$)/i.test(attribute(element, "href")) && !has(element, "name")) ||
    (has(element, "onclick") && /^(a|img|span|div|i)$/.test(tagOf(element)) && element.textContent.length < 60);
  // Tabs that stand with a hidden input and open no fields choose that input's value.
  const choosesValue = (element) => {
    const holder = attribute(element, "role") === "tab" && element.closest("form [role=tablist]")?.parentElement;
    if (!holder || !holder.querySelector("input[type=hidden]")) return false;
    const opens = [holder, ...referenced(element, "aria-controls")].some((each) => each.querySelector("input:not([type=hidden]),select,textarea"));
    return !opens && !element.matches("[href]:not([href^='#'])") && !element.querySelector("[href]:not([href^='#'])");
  };
  const popups = new Set(
    [...document.querySelectorAll("[aria-controls],[aria-owns]")]
      .flatMap((element) => `${attribute(element, "aria-controls")} ${attribute(element, "aria-owns")}`.split(" "))
      .filter(Boolean));
  const standIns = new Set([...document.querySelectorAll("select")].slice(0, limits.controls).map(standIn));
  const forms = [...document.querySelectorAll("form")], formsInDocument = forms.length;
  const items = [], labels = [];
  // One text node may hold the labels of several fields, pushed apart by spaces that do not collapse.
  const piecesOf = (node) => {
    const text = node.data.trimEnd(), start = text.search(/\S/);
    if (text.length > TEXT_LENGTH || !/\s\s/.test(text.slice(start))) return [[start, text.length]];
    const kept = /^(pre|pre-wrap)$/.test(styleOf(parentOf(node)).whiteSpace);
    const gaps = [...text.matchAll(/\s{2,}/g)].filter((gap) => gap.index > start && (kept || gap[0].includes("\u00a0")));
    const starts = [start, ...gaps.map((gap) => gap.index + gap[0].length)];
    return starts.map((from, n) => [from, gaps[n]?.index ?? text.length]);
  };
  let flow = 0, spaced = false;
  const visit = (node) => {
    if (typeOf(node) === Node.TEXT_NODE) {
      const blank = !/\S/.test(node.data);
      if (!blank) for (const [from, to] of piecesOf(node)) items.push({ node, from, to, flow, spaced: spaced || from > 0 });
      spaced = blank || /\s$/.test(node.data.slice(-1));
      return;
    }
    if (typeOf(node) !== Node.ELEMENT_NODE || SKIPPED.has(tagOf(node)) || standIns.has(node)) return;
    const tag = tagOf(node), widget = widgetType(node);
    if (tag === "noscript" && !node.firstElementChild) return;
    if (widget || NATIVE.has(tag)) {
      const type = widget ?? (tag === "select" || tag === "textarea" ? tag : node.type);
      items.push({ node, type, widget: Boolean(widget), anchors: type !== "hidden" });
      if (type !== "hidden") flow++;
      return;
    }
    if (/^(listbox|option)$/.test(attribute(node, "role")) && !node.querySelector("input,select")) return;
    if (choosesValue(node)) items.push({ node, type: "radio", widget: true, tab: true });
    else if (actsAsButton(node)) items.push({ node, type: "link" });
    if (tag === "form" && node.getRootNode() !== document) forms.push(node);
    if (tag === "label") labels.push(node);
    if (tag === "br" || tag === "hr") flow++;
    if (tag === "img") items.push({ node, flow, spaced: true });
    const assigned = tag === "slot" ? node.assignedNodes() : [];
    if (assigned.length) assigned.forEach(visit);
    else for (let child = firstChildOf(node.shadowRoot ?? node); child; child = nextOf(child)) visit(child);
  };
  visit(document.documentElement);

  const controls = items.filter((item) => item.type && item.type !== "link");
  const optionCount = controls.reduce((sum, { node }) => sum + (node.options?.length ?? 0), 0);
  if (controls.length > limits.controls) return JSON.stringify({ excess: "controls", count: controls.length });
  if (optionCount > limits.options) return JSON.stringify({ excess: "options", count: optionCount });

  // `control.labels` searches the document on each call; this index is built once.
  const labelled = new Map();
  for (const label of labels) {
    let target = label.control ?? referenced(label, "for")[0];
    const form = enclosingForm(label);
    // Two forms of a page often use one id, and each label means the control in its own.
    if (target && form && enclosingForm(target) !== form && target.form !== form) {
      target = form.querySelector(`[id="${CSS.escape(attribute(label, "for"))}"]`);
    }
    if (target) labelled.set(target, [...(labelled.get(target) ?? []), label]);
  }
  const labelsOf = (element) => [...(labelled.get(element) ?? []), ...referenced(element, "aria-labelledby")];

  // Texts far from every control are dropped, so a long page inside one form costs little.
  const keepNear = (ordered, reach) => {
    let left = 0;
    for (const item of ordered) {
      if (item.anchors) left = reach;
      else if (item.type !== "hidden" && left-- > 0) item.near = true;
    }
  };
  keepNear(items, TEXTS_AFTER);
  keepNear([...items].reverse(), TEXTS_BEFORE);

  // ---- Plain data

  const elements = [], styles = [];
  const formPlaces = new Map(forms.map((form, place) => [form, place]));
  const elementNumber = remembered((element) => {
    if (!element) return -1;
    const parent = elementNumber(parentOf(element));
    const names = clean(`${attribute(element, "id")} ${attribute(element, "class")}`).slice(0, 120);
    return elements.push([parent, tagOf(element), attribute(element, "role"), names]) - 1;
  });
  const styleNumber = remembered((key) => styles.push(key.split("|")) - 1);
  const backdrop = nearest((element) => styleOf(element).backgroundColor !== "rgba(0, 0, 0, 0)");
  const textStyle = remembered((element) => {
    const { fontSize, fontWeight, fontStyle, color, fontFamily } = styleOf(element);
    const background = backdrop(element) ? styleOf(backdrop(element)).backgroundColor : "";
    return styleNumber([parseFloat(fontSize) || 0, +fontWeight || 400, fontStyle, color, background, fontFamily.replaceAll("|", "")].join("|"));
  });

  const range = document.createRange();
  const describeText = ({ node, from, to, flow, spaced }) => {
    const image = typeOf(node) === Node.ELEMENT_NODE, element = image ? node : parentOf(node);
    if (!image) {
      range.setStart(node, from);
      range.setEnd(node, to);
    }
    return {
      text: clean(image ? attribute(node, "alt") : node.data.slice(from, to)),
      element: elementNumber(element),
      box: seenBox(element, (image ? node : range).getBoundingClientRect()),
      style: textStyle(element),
      form: formPlaces.get(enclosingForm(element)) ?? -1,
      flow,
      block: elementNumber(enclosingBlock(element)),
      label: elementNumber(enclosingLabel(element)),
      spaced,
      link: Boolean(enclosingLink(element)),
      image,
    };
  };

  // What to click to see a control in a closed panel or tab.
  const openers = new Map();
  for (const opener of document.querySelectorAll("[aria-controls],[data-target],[data-bs-target],a[href^='#']")) {
    const target = ["aria-controls", "data-target", "data-bs-target", "href"].map((name) => attribute(opener, name)).find(Boolean);
    const id = (target ?? "").replace(/^#/, "");
    if (id && !openers.has(id)) openers.set(id, opener);
  }
  const openerOf = (panel) =>
    tagOf(panel) === "details" && !panel.open ? panel.querySelector("summary")
      : !seenBox(panel) && openers.get(attribute(panel, "id"));
  const closedPanel = nearest((element) => openerOf(element) && seenBox(openerOf(element)));

  const optionsOf = (element, widget) => {
    if (!widget) {
      return [...((element.list ?? element).options ?? [])].map((option) =>
        [option.value, clean(option.label || option.text), option.disabled || Boolean(option.parentNode.disabled), option.selected]);
    }
    const lists = [element, ...referenced(element, "aria-controls"), ...referenced(element, "aria-owns")];
    return lists.flatMap((list) => [...list.querySelectorAll("[role=option]")]).map((option) => {
      const text = clean(option.textContent), state = (name) => attribute(option, name) === "true";
      return [attribute(option, "data-value") || text, text, state("aria-disabled"), state("aria-selected")];
    });
  };
  const captionOf = (element, type) => {
    if (tagOf(element) === "input") return BUTTON_TYPES.has(type) ? clean(attribute(element, "alt") || element.value) : "";
    if (type === "select" || type === "textarea") return "";
    const picture = tagOf(element) === "img" ? element : element.querySelector("img[alt],[aria-label],[title]");
    return clean(element.textContent) || (picture ? clean(["alt", "aria-label", "title"].map((name) => attribute(picture, name)).find(Boolean) ?? "") : "");
  };
  const iconOf = (element) => {
    const icon = element.querySelector("i,span,svg,img"), use = element.querySelector("use");
    const names = [icon && attribute(icon, "class"), icon && attribute(icon, "src").split("/").pop(), use?.href?.baseVal];
    return clean(names.filter(Boolean).join(" ")).slice(0, 120);
  };
  const enclosingGroup = nearest((element) => /^(radiogroup|group|tablist)$/.test(attribute(element, "role")));
  // Scripts that send a request of their own are told its method in an attribute: hx-delete, data-method.
  const scriptedMethod = (element) => Element.prototype.getAttributeNames.call(element)
    .map((name) => /^(?:.*-)?(?:form)?method$/.test(name) && name !== "method" ? attribute(element, name) : /^(?:data-)?\w\w-(\w+)$/.exec(name)?.[1])
    .find((verb) => /^(get|post|put|patch|delete)$/i.test(verb ?? ""))?.toUpperCase() ?? "";
  const describeControl = ({ node, type, widget, tab }) => {
    const native = NATIVE.has(tagOf(node)) && !widget, box = type === "hidden" || tab ? null : controlBox(node, type);
    const state = (name) => attribute(node, `aria-${name}`) === "true";
    const pressable = BUTTON_TYPES.has(type) || type === "link";
    const attributes = {};
    for (const name of ATTRIBUTES) if (attribute(node, name)) attributes[name] = clean(attribute(node, name));
    for (const end of ["min", "max"]) if (has(node, `aria-value${end}`)) attributes[end] ??= attribute(node, `aria-value${end}`);
    if (pressable && iconOf(node)) attributes.icon = iconOf(node);
    if (scriptedMethod(node)) attributes.method = scriptedMethod(node);
    if (type === "link" && has(node, "href")) attributes.href = clean(attribute(node, "href"));
    if (stableId(node)) attributes["stable-id"] = stableId(node);
    const panel = !box && type !== "hidden" && closedPanel(node), group = enclosingGroup(node);
    const ticked = type === "radio" || type === "checkbox";
    const widgetValue = () => attribute(node, "aria-valuenow") || attribute(node, "data-value") || attribute(node, "value") || clean(node.textContent);
    return {
      type,
      name: type === "link" ? "" : attribute(node, "name"),
      // A password that the browser filled in must not reach a snapshot.
      value: type === "password" ? "" : native ? node.value : widget ? widgetValue() : "",
      xpath: type === "hidden" ? "" : xpathOf(node),
      element: elementNumber(node),
      box,
      form: formPlaces.get(native && node.getRootNode() === document ? node.form : enclosingForm(node)) ?? -1,
      caption: pressable || (widget && ticked) ? captionOf(node, type) : "",
      attributes,
      options: pressable ? [] : optionsOf(node, widget),
      labels: labelsOf(node).map(elementNumber),
      group: elementNumber(group),
      group_label: group ? clean(attribute(group, "aria-label")) : "",
      checked: native ? Boolean(node.checked) : state(tab ? "selected" : "checked"),
      multiple: Boolean(node.multiple) || state("multiselectable"),
      required: Boolean(node.required) || state("required"),
      readonly: Boolean(node.readOnly) || state("readonly"),
      disabled: node.matches(":disabled") || state("disabled"),
      widget: Boolean(widget),
      opener: panel ? xpathOf(openerOf(panel)) : "",
    };
  };

  const describeForm = (form, place) => ({
    index: place < formsInDocument ? place : null,
    xpath: xpathOf(form),
    element: elementNumber(form),
    action: form instanceof HTMLFormElement ? getter(HTMLFormElement, "action")(form) : "",
    written_action: attribute(form, "action").slice(0, TEXT_LENGTH),
    method: attribute(form, "method").trim().toLowerCase() === "post" ? "POST" : "GET",
    declared_method: scriptedMethod(form) || attribute(form, "method").trim().toUpperCase(),
    name: clean(attribute(form, "name")),
    title: clean(attribute(form, "aria-label") || attribute(form, "title")),
  });

  const snapshot = {
    url: location.href,
    title: clean(document.querySelector("title")?.textContent ?? ""),
    language: attribute(document.documentElement, "lang") || attribute(document.documentElement, "xml:lang"),
    right_to_left: rightToLeft,
    forms: forms.map(describeForm),
    tokens: items
      .filter((item) => item.near || (item.type && item.type !== "link"))
      .map((item) => (item.type ? describeControl(item) : describeText(item))),
    elements,
    styles,
  };
  // Old libraries give arrays a toJSON that breaks JSON.stringify; the replacer steps around it.
  return JSON.stringify(snapshot, Array.prototype.toJSON && function (key) { return this[key]; });
}
