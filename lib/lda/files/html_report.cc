#include "lib/lda/files/html_report.h"

#include <fmt/format.h>

#include <string>

#include "formats/json_record.h"

namespace latent::lda {
namespace {

constexpr std::string_view kPage = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Topics</title>
<style>
:root { color-scheme: light dark; --page: #fff; --ink: #1c2330; --faint: #5b6575; --rule: #dde2ea;
        --bar: #3f74c9; --chosen: #e9f0fb; --mark: #ffe58a }
@media (prefers-color-scheme: dark) {
  :root { --page: #14181f; --ink: #e4e8ef; --faint: #9aa5b5; --rule: #2c3441; --bar: #6c9cea;
          --chosen: #1f2b3f }
}
* { box-sizing: border-box }
body { margin: 0; height: 100vh; display: grid; grid-template: auto minmax(0, 1fr) / 26rem minmax(0, 1fr);
       font: 15px/1.45 system-ui, sans-serif; background: var(--page); color: var(--ink) }
header { grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: .4rem 1.2rem; align-items: center;
         padding: .8rem 1rem; border-bottom: 1px solid var(--rule) }
h1, h2 { font-size: 1.2rem; margin: 0; overflow-wrap: anywhere }
h3 { font-size: .9rem; margin: 1.2rem 0 .5rem; color: var(--faint) }
input { margin-left: auto; width: 16rem; padding: .35rem .6rem; font: inherit }
nav { overflow-y: auto; border-right: 1px solid var(--rule) }
nav a { display: grid; grid-template-columns: 2.4rem minmax(0, 1fr) 3.2rem; gap: .15rem .5rem;
        padding: .45rem 1rem; color: inherit; text-decoration: none }
nav a:hover, nav a[aria-current] { background: var(--chosen) }
nav .bar { grid-column: 2; height: 4px }
nav p { padding: 0 1rem }
main { overflow-y: auto; padding: 1rem 1.5rem }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr)); gap: 0 2.5rem }
.word { display: grid; grid-template-columns: 8rem 1fr 3.6rem; gap: .6rem; align-items: center }
.bar { height: .8rem; min-width: 1px; border-radius: 2px; background: var(--bar) }
.label { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.faint, .figure { color: var(--faint) }
.figure { text-align: right; font-variant-numeric: tabular-nums }
article { padding: .5rem 0; border-top: 1px solid var(--rule); overflow-wrap: anywhere }
mark { background: var(--mark); color: #000 }
@media (max-width: 50rem) {
  body { grid-template: auto 35vh minmax(0, 1fr) / minmax(0, 1fr) }
  nav { border-bottom: 1px solid var(--rule) }
  input { width: 100% }
}
</style>
<header>
  <h1></h1><span id="totals" class="faint" role="status"></span>
  <input type="search" placeholder="Find a top word" aria-label="Find a top word">
</header>
<nav aria-label="Topics, largest first"></nav>
<main><noscript>This page needs JavaScript.</noscript></main>
)html";

// Words and documents enter the page only as text nodes.
constexpr std::string_view kScript = R"html(<script>
const find = selector => document.querySelector(selector);
const [title, model] = JSON.parse(find('#data').textContent);
const topics = [...model.topics].sort((a, b) => b.share - a.share);
const percent = (share, digits) => `${(100 * share).toFixed(digits)}%`;
const fold = text => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
let wanted = [];
const isWanted = entry => wanted.some(part => entry.folded.includes(part));

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), {className});
  element.append(...children);
  return element;
}

function bar(fraction) {
  const element = make('div', 'bar');
  element.style.width = percent(fraction, 1);
  return element;
}

const word = entry => make(isWanted(entry) ? 'mark' : 'bdi', '', entry.word);

function link(topic) {
  const shown = [...topic.words].sort((a, b) => isWanted(b) - isWanted(a)).slice(0, 6);
  const element = make('a', '',
      make('span', 'figure', topic.topic),
      make('span', 'label', ...shown.flatMap(entry => [word(entry), ' '])),
      make('span', 'figure', percent(topic.share, 1)),
      bar(topic.share / topics[0].share));
  element.href = `#${topic.topic}`;
  return element;
}

function wordRow(entry, likeliest) {
  const label = Object.assign(make('span', 'label', word(entry)), {title: entry.word});
  return make('div', 'word', label, make('div', '', bar(entry.probability / likeliest)),
      make('span', 'figure', percent(entry.probability, 2)));
}

const example = entry => make('article', '', make('b', '', entry.id),
    make('span', 'faint', ` · ${percent(entry.share, 0)} this topic`), make('div', '', entry.text));

function details(topic) {
  const words = topic.words.map(entry => wordRow(entry, topic.words[0].probability));
  const documents = topic.documents?.map(example) ??
      [make('p', 'faint', 'Make this page with --corpus to see them.')];
  return [
    make('h2', '', `Topic ${topic.topic}`),
    make('div', 'faint', `${percent(topic.share, 1)} of all tokens`),
    make('div', 'columns',
        make('section', '', make('h3', '', 'Top words'), ...words),
        make('section', '', make('h3', '', 'Best documents'), ...documents)),
  ];
}

let listed = [];

function showTopic() {
  const topic = listed.find(each => `#${each.topic}` === location.hash) ?? listed[0];
  find('nav [aria-current]')?.removeAttribute('aria-current');
  find('main').replaceChildren(...(topic ? details(topic) : []));
  const chosen = topic && find(`nav a[href="#${topic.topic}"]`);
  chosen?.setAttribute('aria-current', 'true');
  chosen?.scrollIntoView({block: 'nearest'});
}

function showList() {
  wanted = fold(find('input').value).split(/\s+/).filter(Boolean);
  listed = topics.filter(topic =>
      wanted.every(part => topic.words.some(entry => entry.folded.includes(part))));
  const count = (number, noun) => `${number.toLocaleString('en')} ${noun}`;
  find('#totals').textContent = (wanted.length ? `${listed.length} of ` : '') +
      [count(topics.length, 'topics'), count(model.documents, 'documents'),
       count(model.terms, 'terms')].join(' · ');
  find('nav').replaceChildren(...listed.map(link));
  if (!listed.length) find('nav').append(make('p', 'faint', 'No topic has that among its top words.'));
  showTopic();
}

for (const topic of topics) for (const entry of topic.words) entry.folded = fold(entry.word);
document.title = find('h1').textContent = title;
find('input').addEventListener('input', showList);
addEventListener('hashchange', showTopic);
showList();
</script>
</html>
)html";

// JSON has "<" only inside strings, where an escape keeps it from ending the script element.
std::string WithoutTags(std::string_view json) {
  std::string safe;
  for (const char& c : json) safe += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return safe;
}

}  // namespace

void WriteHtmlReport(std::string_view title, std::string_view topics_json,
                     const formats::ByteSink& sink) {
  const std::string data = fmt::format("[{},{}]", formats::JsonString(title), topics_json);
  sink(kPage);
  sink(R"(<script id="data" type="application/json">)" + WithoutTags(data) + "</script>\n");
  sink(kScript);
}

}  // namespace latent::lda
