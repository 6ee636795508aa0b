// The live document, node by node. Its HTML would not do: scripts build trees that no parser does.
({ visibility, styles, properties }) => {
  const ACTED = Symbol.for("oxpath.acted"), OPAQUE = ["noscript", "template"];
  const wanted = visibility || styles.length || properties.length;
  const nodes = [], pending = [[document.documentElement, -1]];
  let acted = null;

  function looks(element) {
    const computed = getComputedStyle(element), box = element.getBoundingClientRect();
    const boxed = element.closest("select") ?? (computed.display === "contents" ? element.parentElement : element);
    const defined = properties.filter((name) => element[name] !== undefined);
    return [
      boxed.checkVisibility({ visibilityProperty: true }),
      boxed !== element || (box.width > 0 && box.height > 0),
      Object.fromEntries(styles.map((name) => [name, computed.getPropertyValue(name)])),
      Object.fromEntries(defined.map((name) => [name, String(element[name] ?? "")])),
    ];
  }

  // A form's fields hide its own properties when they have the same names.
  const read = (Owner, name) => Function.prototype.call.bind(Object.getOwnPropertyDescriptor(Owner.prototype, name).get);
  const nameOf = read(Node, "nodeName"), lastChild = read(Node, "lastChild"), before = read(Node, "previousSibling");
  const attributesOf = read(Element, "attributes");

  while (pending.length) {
    const [node, parent] = pending.pop(), name = nameOf(node).toLowerCase();
    if (name.startsWith("#")) {
      nodes.push([parent, name, node.data]);
      continue;
    }
    if (!(node instanceof Element)) continue;
    if (node === document[ACTED]) acted = nodes.length;
    const attributes = [...attributesOf(node)].map((attribute) => [attribute.name.toLowerCase(), attribute.value]);
    if (!OPAQUE.includes(name)) {
      for (let child = lastChild(node); child; child = before(child)) pending.push([child, nodes.length]);
    }
    nodes.push([parent, name, attributes, wanted ? looks(node) : null]);
  }
  const { URL: url, baseURI: base, characterSet: encoding } = document;
  return JSON.stringify({ url, base, encoding, nodes, acted, known: ACTED in document },
    (_, value) => typeof value === "string" ? value.toWellFormed() : value);
}
