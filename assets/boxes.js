// What is in a text box counts, although Streamlit sends it only when the box loses the focus.
//
// - A tap first hands over the box that has the focus. Some phones would leave the focus where it is.
// - A hidden box, the carrier, holds what was typed in bound boxes. It is sent even when the page is left.
// - The tab keeps each edit, and puts it back when its box is drawn anew, as after a reload.
//
// Streamlit's sanitiser drops a script with a less-than sign in it, so there is none here.
window.contestBoxes ??= (() => {
  const STORE = "contest edits";
  const WIDGETS = "[data-testid=stTextInput], [data-testid=stTextArea], [data-testid=stNumberInput]";
  const BOXES = "[data-testid=stTextInput] input, [data-testid=stTextArea] textarea";
  const SECRET = ["off", "username", "one-time-code", "current-password", "new-password"];
  const SWEEP_MILLISECONDS = 100;

  let owner = null;
  // By the name of a box: {text, turn, life, lasts, earlier, isTyping}. `earlier` are texts that it may replace.
  let edits = {};
  // By the same name, the element in which the edit was made or put back.
  const elements = new Map();
  const beforeTyping = new WeakMap();
  let drawnBefore = new Set();
  let timer = null;

  const carrier = () => document.querySelector(".st-key-boxes input");
  const receipt = () => document.querySelector(".st-key-boxes [data-owner]")?.dataset;

  function isKept(element) {
    if (!element.matches?.(BOXES) || element === carrier() || element.disabled) return false;
    return element.type !== "password" && !SECRET.includes(element.autocomplete);
  }

  // A bound box has a life, and its edit lasts until the server has it. That of another box with a key lasts as long as
  // the tab. That of a box in a form, or without a key, lasts while the box shows it.
  function describe(box) {
    const label = box.getAttribute("aria-label");
    const classes = box.closest("[data-testid=stElementContainer]").className;
    const [, key, life] = classes.match(/st-key-(\S+?)(?:-([0-9a-f]{8}))?(?:\s|$)/) ?? [];
    if (life) return { name: `${key} ${label}`, life, lasts: true };
    if (key && !box.closest("[data-testid=stForm]")) return { name: `${key} ${label}`, lasts: true };
    return { name: `${location.pathname}${location.search} ${label}`, lasts: false };
  }

  function fill(box, text) {
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(box), "value").set.call(box, text);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function handOver(box) {
    box.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
  }

  function store() {
    try {
      sessionStorage.setItem(STORE, JSON.stringify({ owner, edits }));
    } catch {
      // Without storage, only a reload loses the text.
    }
  }

  function load() {
    try {
      ({ owner, edits } = JSON.parse(sessionStorage.getItem(STORE)) ?? { owner, edits });
    } catch {
      // As above.
    }
  }

  function forget(name) {
    delete edits[name];
    elements.delete(name);
    store();
  }

  // A name holds the label, which changes with the language.
  function rename(old, name) {
    if (name === old) return;
    edits[name] = edits[old];
    elements.set(name, elements.get(old));
    forget(old);
  }

  // Nothing that one person typed is kept for the next.
  function followOwner() {
    const now = receipt()?.owner;
    if (!now || now === owner) return;
    owner = now;
    edits = {};
    elements.clear();
    store();
  }

  function carry() {
    const box = carrier();
    if (!box) return;
    const bound = Object.values(edits).filter((edit) => edit.life);
    fill(box, JSON.stringify(Object.fromEntries(bound.map(({ life, turn, text }) => [life, { turn, text }]))));
    handOver(box);
  }

  function onInput({ target: box }) {
    if (!isKept(box)) return;
    followOwner();
    const { name, life, lasts } = describe(box);
    const earlier = edits[name]?.earlier ?? [beforeTyping.get(box) ?? ""];
    const turn = Math.max(Date.now(), (edits[name]?.turn ?? 0) + 1);
    edits[name] = { text: box.value, turn, life, lasts, earlier, isTyping: true };
    elements.set(name, box);
    store();
    if (life) carry();
    watch();
  }

  function onHandedOver(box) {
    const edit = isKept(box) && edits[describe(box).name];
    if (!edit?.isTyping) return;
    edit.isTyping = false;
    edit.earlier = [edit.earlier[0], ...edit.earlier.slice(1).slice(-3), edit.text];
    store();
  }

  function handOverFocused(exceptAround) {
    const widget = document.activeElement?.closest(WIDGETS);
    if (widget && !widget.contains(exceptAround)) handOver(document.activeElement);
  }

  // Text that was still being typed gets the focus back and waits, so that half a number is not scored.
  function putBack(box, { text, isTyping }) {
    fill(box, text);
    if (isTyping) box.focus();
    if (!isTyping || document.activeElement !== box) setTimeout(handOver, 0, box);
  }

  function reconcile(box) {
    const { name, life } = describe(box);
    const edit = edits[name];
    if (!edit || elements.get(name) === box) return;
    const isAlreadyThere = box.value === edit.text;
    if (isAlreadyThere && life === edit.life) elements.set(name, box);
    else if (!isAlreadyThere && edit.earlier.includes(box.value)) putBack(box, edit);
    else forget(name);
  }

  function sweep() {
    followOwner();
    if (!receipt() || !carrier()) return;
    const taken = receipt().taken?.split(" ") ?? [];
    for (const [name, edit] of Object.entries(edits)) {
      const box = elements.get(name);
      const wasChangedByPage = box?.isConnected && box.value !== edit.text;
      const hasEnded = box && !box.isConnected && !edit.lasts;
      if (taken.includes(`${edit.life}:${edit.turn}`) || wasChangedByPage || hasEnded) forget(name);
      else if (box?.isConnected) rename(name, describe(box).name);
    }
    // A box gets its value a moment after it is drawn, so it is judged in the second sweep that finds it.
    const drawn = [...document.querySelectorAll(BOXES)].filter(isKept);
    drawn.filter((box) => drawnBefore.has(box)).forEach(reconcile);
    drawnBefore = new Set(drawn);
    if (!Object.keys(edits).length) {
      clearInterval(timer);
      timer = null;
    }
  }

  function watch() {
    timer ??= setInterval(sweep, SWEEP_MILLISECONDS);
  }

  document.addEventListener("beforeinput", ({ target }) => beforeTyping.set(target, target.value), true);
  document.addEventListener("input", onInput);
  document.addEventListener("focusout", ({ target }) => onHandedOver(target));
  document.addEventListener("click", ({ target }) => handOverFocused(target), true);
  document.addEventListener(
    "keydown",
    ({ key, target, ctrlKey, metaKey }) => {
      if (key === "Escape") handOverFocused(null); // it may close the dialog around the box
      if (key === "Enter" && (target.tagName === "INPUT" || ctrlKey || metaKey)) onHandedOver(target);
    },
    true,
  );
  load();
  watch();
  return true;
})();
