// Knows whether the page is still working on our last action.
//
// Every timer, request and stream read is a job, and a job started from another's callback is its
// child. Jobs descended from before the action (clocks, polls) are not waited for, nor is a chain
// that has gone round several times and added nothing to the page.

const native = {
  setTimeout: setTimeout.bind(window),
  setInterval: setInterval.bind(window),
  clearTimeout: clearTimeout.bind(window),
  requestAnimationFrame: requestAnimationFrame.bind(window),
  cancelAnimationFrame: cancelAnimationFrame.bind(window),
  postMessage: MessagePort.prototype.postMessage,
};
const IDLE_ROUNDS = 4, TICK = 4, QUIET = 12, CHATTER = 400, STREAM_SILENCE = 700, LONGEST_GROWTH = 60000;
const BUSY = "[aria-busy=true],[role=progressbar],[class*=spinner i],[class*=loading i]," +
  "[class*=skeleton i],[id*=loading i],[id*=spinner i],[class*=searching i]";

const jobs = new Set();
let turn = { horizon: 300, busyBefore: new Set() };
let cause = null, lastStir = 0, leaving = false, sentElsewhere = null;
let growth = 0, longest = 0, dirty = false;

const now = () => performance.now();
const pause = (ms) => new Promise((done) => native.setTimeout(done, ms));
const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
  element.getClientRects().length > 0;

function grown() {
  if (dirty) {
    dirty = false;
    const length = document.body?.textContent.length ?? 0;
    if (length > longest) { longest = length; growth++; }
  }
  return growth;
}

function begin(name, delay = 0) {
  const parent = cause;
  const idle = parent && parent.growth === grown() ? parent.idle + 1 : 0;
  const job = { name, delay, idle, turn: parent?.turn ?? turn, growth: grown() };
  jobs.add(job);
  return job;
}

// The cause lasts to the end of the task, so that code after an `await` inherits it.
const taskEnd = new MessageChannel();
taskEnd.port1.onmessage = () => { cause = null; };
function resume(job) {
  cause = job;
  if (job.turn === turn && job.idle < IDLE_ROUNDS) lastStir = now();
  native.postMessage.call(taskEnd.port2, 0);
}
const end = (job) => { jobs.delete(job); resume(job); };

const requestName = (url) => `request ${String(url).split("?")[0].replace(/\d+/g, "")}`;

function watchPromises(owner, method, nameOf) {
  const original = owner[method];
  owner[method] = function (...args) {
    const promise = original.apply(this, args), job = begin(nameOf(this, args));
    promise.then(() => end(job), () => end(job));
    return promise;
  };
}
watchPromises(window, "fetch", (_, [input]) => requestName(input?.url ?? input));
for (const method of ["json", "text", "arrayBuffer", "blob"]) {
  watchPromises(Response.prototype, method, (response) => requestName(response.url));
}
watchPromises(ReadableStreamDefaultReader.prototype, "read", () => "request stream");

const { open: openRequest, send: sendRequest } = XMLHttpRequest.prototype;
const requestUrls = new WeakMap();
XMLHttpRequest.prototype.open = function (...args) {
  requestUrls.set(this, args[1]);
  return openRequest.apply(this, args);
};
XMLHttpRequest.prototype.send = function (...args) {
  const job = begin(requestName(requestUrls.get(this)));
  this.addEventListener("readystatechange", () => resume(job), true);
  this.addEventListener("loadend", () => end(job), { once: true });
  return sendRequest.apply(this, args);
};

const timers = new Map(), frames = new Map();
const timerName = (callback, delay) => `timer ${delay} ${String(callback).slice(0, 80)}`;
function watchTimer(start, pending, repeats) {
  return (callback, delay = 0, ...rest) => {
    if (typeof callback !== "function") return start(callback, delay, ...rest);
    const job = begin(timerName(callback, delay), Number(delay) || 0);
    const id = start((...args) => {
      if (repeats) {
        job.idle = job.growth === grown() ? job.idle + 2 : 0;
        job.growth = growth;
        resume(job);
      } else {
        pending.delete(id);
        end(job);
      }
      return callback.apply(window, args);
    }, delay, ...rest);
    pending.set(id, job);
    return id;
  };
}
const watchCancel = (cancel, pending) => (id) => {
  jobs.delete(pending.get(id));
  pending.delete(id);
  cancel(id);
};
window.setTimeout = watchTimer(native.setTimeout, timers, false);
window.setInterval = watchTimer(native.setInterval, timers, true);
window.clearTimeout = window.clearInterval = watchCancel(native.clearTimeout, timers);
window.requestAnimationFrame = watchTimer(native.requestAnimationFrame, frames, false);
window.cancelAnimationFrame = watchCancel(native.cancelAnimationFrame, frames);

// Schedulers such as React's pass their slices of work through a message port.
MessagePort.prototype.postMessage = function (...args) {
  lastStir = now();
  return native.postMessage.apply(this, args);
};

// A stream has no end to wait for: it counts until its first message, then until it falls silent.
function watchStream(Stream) {
  return class extends Stream {
    #job = null;
    constructor(...args) {
      super(...args);
      this.#expect();
      this.addEventListener("message", () => this.#heard());
      for (const type of ["close", "error"]) this.addEventListener(type, () => jobs.delete(this.#job));
    }
    #expect() {
      jobs.delete(this.#job);
      this.#job = begin(requestName(this.url));
    }
    #heard() {
      if (!this.#job) return;
      end(this.#job);
      const job = this.#job = begin(requestName(this.url));
      native.setTimeout(() => { job.idle = IDLE_ROUNDS; }, STREAM_SILENCE);
    }
    send(data) { this.#expect(); super.send(data); }
    close(...args) { jobs.delete(this.#job); super.close(...args); }
  };
}
window.EventSource = watchStream(window.EventSource);
window.WebSocket = watchStream(window.WebSocket);

// A worker is taken to answer each message, as a search index does.
window.Worker = class extends window.Worker {
  #job = null;
  constructor(...args) {
    super(...args);
    for (const type of ["message", "error"]) this.addEventListener(type, () => this.#job && end(this.#job));
  }
  postMessage(...args) {
    jobs.delete(this.#job);
    this.#job = begin("request worker");
    super.postMessage(...args);
  }
  terminate() { jobs.delete(this.#job); super.terminate(); }
};

new MutationObserver(() => {
  dirty = true;
  if (!cause || cause.turn === turn) lastStir = now();
}).observe(document, { childList: true, characterData: true, subtree: true });
window.navigation?.addEventListener("navigate", (event) => {
  // A router that intercepts the event keeps the document.
  if (!event.destination.sameDocument) {
    leaving = true;
    for (const type of ["navigatesuccess", "navigateerror"]) {
      navigation.addEventListener(type, () => { leaving = false; }, { once: true });
    }
  }
});

// An answer that is to show in another tab or frame causes no event in this one.
const isOther = (target) => Boolean(target) && !["_self", "_top", "_parent", window.name].includes(target);
const targetOf = (form, button) => button?.getAttribute("formtarget") ?? form.getAttribute("target");
addEventListener("submit", (event) => {
  if (isOther(targetOf(event.target, event.submitter))) sentElsewhere = event;
}, true);
const { submit: submitForm } = HTMLFormElement.prototype, openWindow = window.open;
HTMLFormElement.prototype.submit = function () {
  if (isOther(targetOf(this))) sentElsewhere = {};
  return submitForm.call(this);
};
window.open = (...args) => {
  const opened = openWindow(...args);
  if (opened && opened !== window) sentElsewhere = {};
  return opened;
};
const answersElsewhere = () => Boolean(sentElsewhere) && !sentElsewhere.defaultPrevented;

const busySigns = () => [...document.querySelectorAll(BUSY)].filter((sign) => !sign.matches("img[loading]") && isShown(sign));

// Start an action. Timers up to `horizon` ms long are taken to be part of its answer.
function startTurn(horizon) {
  turn = { horizon, busyBefore: new Set(busySigns()) };
  cause = null;
  leaving = false;
  sentElsewhere = null;
  longest = 0; // the answer may well be shorter than what it replaces
  lastStir = now();
}

const outstanding = (useless) => [...jobs].filter((job) => job.turn === turn && !useless.includes(job.name));

// Resolves when the action's work is done, or after `limit` ms with the names of what still runs.
async function settle(limit = 10000, useless = []) {
  const started = now();
  let lastWork = started, lastGrowth = started, size = grown();
  while (!leaving) {
    await pause(TICK);
    const open = outstanding(useless);
    const working = open.some((job) => job.idle < IDLE_ROUNDS && job.delay <= turn.horizon) ||
      (open.length > 0 && busySigns().some((sign) => !turn.busyBefore.has(sign)));
    if (working) lastWork = now();
    else if (now() - Math.max(lastStir, lastWork) >= QUIET || now() - lastWork > CHATTER) break;
    if (grown() > size) [lastGrowth, size] = [now(), growth];
    const stillGrowing = now() - lastGrowth < STREAM_SILENCE && now() - started < LONGEST_GROWTH;
    if (now() - started > limit && !stillGrowing) return { leaving, unfinished: open.map((job) => job.name) };
  }
  return { leaving, unfinished: [] };
}

// For a page that does not show its answer yet: wait while anything could still bring it.
async function awaitChange(limit, useless, requestsOnly) {
  const started = now(), text = () => document.body?.textContent.replace(/[\d\s]/g, "");
  const before = text(), seen = new Set();
  for (;;) {
    const open = outstanding(useless).filter((job) => job.delay < limit);
    const hopeful = requestsOnly ? open.filter((job) => job.name.startsWith("request") || job.idle > 0) : open;
    if (leaving || text() !== before) return { changed: true, unfinished: [] };
    if (!hopeful.length) return { changed: false, unfinished: [] };
    for (const job of open) seen.add(job.name);
    if (now() - started > limit) return { changed: false, unfinished: [...seen] };
    await pause(25);
  }
}
