// The list beside the inspector.

import { badge, el, empty, fill, icon } from "./dom.js";

export class CallList {
  #links = new Map();
  #selected = "";
  #list = el("div.entries");
  #none = el("p.muted.none", { hidden: true }, "No calls to show.");
  #filter = el("input", { type: "search", placeholder: "Filter", "aria-label": "Filter", oninput: () => this.#sift() });
  #pane = el("div.pane");

  constructor(title, footer) {
    const list = el("nav.list", { "aria-label": title }, el("header", el("h2", title), this.#filter));
    list.append(this.#list, this.#none, footer ?? "");
    this.node = el("main.calls", list, this.#pane);
  }

  /** Each entry has `id`, `title`, `detail`, `status` and `tone`. Links stay in place, so that they keep the focus. */
  show(entries) {
    const old = this.#links;
    this.#links = new Map(entries.map(({ id }) => [id, old.get(id) ?? el("a", { href: `#/calls/${id}` })]));
    for (const [id, link] of old) if (!this.#links.has(id)) link.remove();
    entries.forEach(({ id, title, detail, status, tone }, index) => {
      const link = this.#links.get(id);
      if (link.textContent !== title + status + detail) {
        fill(link, el("strong", title), status && badge(status, tone), el("span.detail", detail));
      }
      if (this.#list.children[index] !== link) this.#list.insertBefore(link, this.#list.children[index]);
    });
    this.#sift();
  }

  select(id, view) {
    this.#selected = id;
    this.node.classList.toggle("chosen", Boolean(view));
    const back = el("a.back", { href: "#/calls" }, icon("back"), "All calls");
    fill(
      this.#pane,
      view ? [back, view] : empty("Choose a call", "See what was said, what was heard and where the time went."),
    );
    this.#pane.scrollTop = 0;
    view?.focus({ preventScroll: true });
    this.#sift();
  }

  #sift() {
    const wanted = this.#filter.value.trim().toLowerCase();
    for (const [id, link] of this.#links) {
      link.hidden = !`${id} ${link.textContent}`.toLowerCase().includes(wanted);
      link.setAttribute("aria-current", String(id === this.#selected));
    }
    this.#none.hidden = [...this.#links.values()].some((link) => !link.hidden);
  }
}
