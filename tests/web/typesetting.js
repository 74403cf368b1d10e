// Evaluated in a page: lists the words that are broken across lines, cut off, or covered.
// Text inside `.excerpt` is shortened on purpose, and may end in an ellipsis.

async () => {
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  document.getAnimations().forEach((animation) => animation.cancel());

  const SLACK = 1.5; // px
  const CLEAR = "rgba(0, 0, 0, 0)";
  const FRAMES = "button, .button, .option, .seat, .panel, .alert, .tag, .counter, th, td";
  const OBSTACLES = "svg.icon, button, img, .code, svg use, svg rect";
  const root = document.querySelector("dialog[open]") || document.querySelector("main");
  const foot = document.body.matches(".tv") ? innerHeight : Infinity;
  const screen = { left: 0, right: innerWidth, top: -Infinity, bottom: foot };

  const isForScreenReaders = (element) => element && (getComputedStyle(element).clipPath === "inset(50%)" || isForScreenReaders(element.parentElement));
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true }) && !isForScreenReaders(element);
  const within = (a, b) => a.left >= b.left - SLACK && a.right <= b.right + SLACK && a.top >= b.top - SLACK && a.bottom <= b.bottom + SLACK;
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;

  /** A line's box is taller than its letters. */
  const inked = ({ left, right, top, bottom, height }) => ({ left, right, top: top + height / 4, bottom: bottom - height / 4 });

  /** What scrolls with an element, and the boxes that hide its overflow. */
  function surroundings(element) {
    const clips = [];
    for (; element; element = element.parentElement) {
      const { overflowY, position } = getComputedStyle(element);
      if (overflowY === "hidden") clips.push(element.getBoundingClientRect());
      const scrolls = overflowY === "auto" && foot === Infinity;
      if (overflowY === "auto" && !scrolls) clips.push(element.getBoundingClientRect());
      if (scrolls || position === "sticky" || position === "fixed") break;
    }
    return { layer: element, clips };
  }

  const words = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    const holder = node.parentElement;
    if (!node.data.trim() || !isShown(holder) || holder.closest(".excerpt, .icon")) continue;
    const around = surroundings(holder);
    for (const word of node.data.matchAll(/[\p{L}\p{N}]+/gu)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const squeezed = holder.hasAttribute("textLength"); // which a range does not allow for
      const parts = [...(squeezed ? holder : range).getClientRects()].filter((part) => part.width);
      if (parts.length) words.push({ text: word[0], node, holder, ...around, lines: parts.length, box: inked(parts[0]) });
    }
  }

  const obstacles = [...root.querySelectorAll(OBSTACLES)]
    .filter((element) => isShown(element) && !element.parentElement.closest(".icon, .code"))
    .filter((element) => getComputedStyle(element).fill !== CLEAR && !element.matches(".hit"))
    .map((element) => ({ element, layer: surroundings(element).layer, box: element.getBoundingClientRect() }));

  /** In a drawing, a shape hides only the text that was drawn before it. */
  function hides({ element, layer, box }, word) {
    if (layer !== word.layer || element.contains(word.holder) || !meet(box, word.box)) return false;
    const inDrawing = element.ownerSVGElement || word.holder.ownerSVGElement;
    return !inDrawing || word.holder.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  }

  function fault(word) {
    if (word.lines > 1) return `broken: ${word.text}`;
    const frame = word.holder.closest(FRAMES);
    const scrolled = word.layer && frame && frame.contains(word.layer);
    const frames = frame && !scrolled ? [frame.getBoundingClientRect()] : [];
    if (![screen, ...frames, ...word.clips].every((box) => within(word.box, box))) return `cut off: ${word.text}`;
    const overlaps = (other) => other.node !== word.node && other.layer === word.layer && meet(other.box, word.box);
    const over = words.find(overlaps) || obstacles.find((obstacle) => hides(obstacle, word));
    return over && `covered: ${word.text}, by ${over.text || over.element.outerHTML.slice(0, 60)}`;
  }

  return words.map(fault).filter(Boolean);
};
