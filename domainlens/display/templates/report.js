// The reader: the texts behind a figure. Users' text only ever goes in as text nodes.
const element = (id) => document.getElementById(id);
const { names, colours, none, unit, texts: rows } = JSON.parse(element("data").textContent);
// `pieces` are the gaps and the sentences by turns, and `topics` has a list for each sentence.
// `phrases` has, for a sentence in several domains, each of its pieces with that piece's topics.
const texts = rows.map(([id, group, labels, pieces, topics, phrases]) => ({ id, group, labels, pieces, topics, phrases }));
const [dialog, topic, group, search] = [document.querySelector("dialog"), ...["topic", "group", "search"].map(element)];
const TEXTS_AT_A_TIME = 40, SHORT_TEXT = 12, HITS_UNFOLDED = 10, SENTENCES_AT_A_TIME = 200;
let waiting = [];

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function find(cited) {
  const wanted = topic.value === "" ? null : Number(topic.value);
  const inside = group.value === "" ? null : Number(group.value);
  const phrase = search.value.trim().toLowerCase();
  // The topics after `none` are clusters, of sentences.
  const byText = unit === "text" && wanted !== null && wanted <= none;
  let sentences = 0;
  waiting = [];
  for (const text of texts) {
    if ((inside !== null && text.group !== inside) || !text.topics.length) continue;
    if (byText && !text.labels.includes(wanted)) continue;
    const hits = [];
    text.topics.forEach((topics, at) => {
      const matches = !phrase || text.pieces[2 * at + 1].toLowerCase().includes(phrase);
      if (matches && (wanted === null || topics.includes(wanted) || (byText && phrase))) hits.push(at);
    });
    sentences += hits.length;
    if (hits.length || (byText && !phrase)) waiting.push({ text, hits, cited: text === cited?.text ? cited.sentence : undefined });
  }
  waiting.sort((a, b) => (b.cited >= 0) - (a.cited >= 0));
  element("found").textContent = `${byText ? "" : `${count(sentences, "sentence")} in `}${count(waiting.length, "text")}.`;
  element("texts").replaceChildren();
  showMore();
  element("reading").scrollTop = 0;
  dialog.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
}

function showMore() {
  element("texts").append(...waiting.splice(0, TEXTS_AT_A_TIME).map(article));
  element("more").hidden = !waiting.length;
}

// A long text shows its first hits with their neighbours, and folds the rest away.
function article({ text, hits, cited }) {
  const isHit = new Set(hits), total = text.topics.length;
  const centres = [...(hits.length ? hits.slice(0, HITS_UNFOLDED) : [0]), cited];
  const isShown = (at) => total <= SHORT_TEXT || centres.some((centre) => Math.abs(at - centre) <= 1);

  function sentence(at) {
    const topics = text.topics[at], phrases = isHit.has(at) && topic.value && text.phrases[at] || [];
    const isChosen = ([, labels]) => labels.includes(Number(topic.value));
    const node = phrases.some(isChosen)
      ? make("span", {}, ...phrases.map((one) => (isChosen(one) ? make("mark", {}, one[0]) : one[0])))
      : make(isHit.has(at) ? "mark" : "span", {}, text.pieces[2 * at + 1]);
    node.style.setProperty("--colour", colours[isHit.has(at) && topic.value ? topic.value : topics[0]]);
    if (topics[0] < none) node.dataset.tag = topics.map((one) => names[one]).join(", ");
    if (at === cited) node.ariaCurrent = "true";
    return [text.pieces[2 * at], node];
  }

  function folded(start, end) {
    const button = make("button", { className: "skipped" }, `… ${count(end - start, "sentence")} …`);
    const stop = Math.min(end, start + SENTENCES_AT_A_TIME);
    button.onclick = () => button.replaceWith(
      ...Array.from({ length: stop - start }, (_, at) => sentence(start + at)).flat(),
      ...(stop < end ? [folded(stop, end)] : []),
    );
    return button;
  }

  const body = make("div", { className: "text", dir: "auto" });
  for (let at = 0; at < total; ) {
    const start = at;
    while (at < total && !isShown(at)) at++;
    body.append(...(at > start ? [folded(start, at)] : sentence(at++)));
  }
  body.append(text.pieces.at(-1));
  const inside = text.group === null ? [] : [group.options[text.group + 1].text];
  const facts = [text.id, ...inside, text.labels.map((one) => names[one]).join(", ")];
  return make("article", {}, make("p", { className: "note" }, facts.join(" · ")), body);
}

document.addEventListener("click", ({ target }) => {
  if (target === dialog || target.id === "close") return dialog.close();
  const asked = target.closest("[data-topic]")?.dataset;
  if (!asked) return;
  [topic.value, group.value, search.value] = [asked.topic, asked.group ?? "", asked.search ?? ""];
  dialog.showModal();
  element("close").focus();
  find({ text: texts[asked.text], sentence: Number(asked.sentence) });
});
for (const control of [topic, group, search]) control.oninput = () => find();
element("more").onclick = showMore;
