// What Python calls. Each answer is a JSON string, the cheapest thing to bring across.

const commands = { click, focus, check, choose, fill, scrollList, offered, declineConsent, awaitChange };
const TURNS_PAGES = new Set(["click", "scrollList"]);

const pageHtml = () =>
  (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "") + document.documentElement.outerHTML;

Object.defineProperty(window, "__deepcrawl", {
  async value({ command, args, horizon, limit, useless }) {
    const answer = {};
    try {
      if (horizon) startTurn(horizon);
      if (command) Object.assign(answer, await commands[command](...args));
    } catch (error) {
      if (!(error instanceof Unfillable)) throw error;
      answer.unfillable = error.message;
    }
    if (limit) {
      const settled = await settle(limit, useless);
      answer.leaving = settled.leaving;
      answer.elsewhere = answersElsewhere();
      answer.unfinished = [...(answer.unfinished ?? []), ...settled.unfinished];
      if (TURNS_PAGES.has(command) && !settled.leaving) answer.html = pageHtml();
    }
    return JSON.stringify(answer);
  },
});
