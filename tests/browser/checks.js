// Runs inside the report's pages, after site.js, on the sample database. See report.py.
"use strict";

const results = [];
const all = (selector) => [...document.querySelectorAll(selector)];

function check(name, actual, expected) {
  results.push(actual === expected ? `ok ${name}` : `FAILED ${name}: ${actual}, not ${expected}`);
}

function checkIndex() {
  const shown = () =>
    all("#finding-table tbody tr")
      .filter((row) => row.offsetHeight > 0)
      .map((row) => row.cells[0].textContent.slice(0, 3))
      .join(" ");
  const sortBy = (heading) => {
    all("#finding-table th button").find((button) => button.textContent === heading).click();
    return shown();
  };
  const filterBy = (name, value) => {
    const control = document.querySelector(`#filters [name=${name}]`);
    control.value = value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
    return shown();
  };

  check("regressions come first", shown(), "3fa 77c 3fb");
  check("ids sort as text", sortBy("ID"), "3fa 3fb 77c");
  check("hits sort as numbers", sortBy("HITS"), "3fa 77c 3fb");
  check("a second click reverses", sortBy("HITS"), "3fb 77c 3fa");
  check("filter by lane", filterBy("lane", "normalized-vm-opt"), "77c 3fa");
  check("filters combine", filterBy("text", "GVN wrong"), "77c");
  check("the count follows", document.querySelector("output").textContent, "1 of 3");
  check("reproducers are searched", filterBy("text", "print(1 + 2)").includes("3fa"), true);
  filterBy("text", "GVN");
  check("no match", filterBy("status", "known"), "");
  filterBy("text", "");
  check("filter by status", filterBy("lane", ""), "3fb");
  check("a bar for each kind in each run", all(".chart rect").length, 6);
  check("a dot for each campaign", all(".chart circle").length, 4);
  check("features add up", all(".features li").map((item) => item.textContent).join(), "match1,200,trim160");
  check("a label stays text", document.body.textContent.includes("<i>\\x1b[1m</i>"), true);
}

function checkFinding() {
  const wrong = all(".diff .bad").map((cell) => cell.textContent);
  check("a script stays text", wrong[0].startsWith("<script>document.title='ran'</script>"), true);
  check("a comment stays text", wrong[1], "]]></failure>&amp; --><!--");
  check("bytes are spelled out", wrong[4], "\\x1b[31mred\\x1b]0;title\\x07\\x0d\\x00\\xff\\xc3\\ufffe 日本語");
  check("the IR's change is shown", wrong.at(-1), "v3 = const 4");
  check("a note stays text", all("blockquote")[0].lastChild.textContent, "<u>folds</u> too early");
}

addEventListener("load", () => {
  (document.getElementById("filters") ? checkIndex : checkFinding)();
  check("no text became an element", all("main :is(script, img, u, dd b, #run-table i)").length, 0);
  check("no text ran", document.title.endsWith("hakodiff"), true);
  check("the style sheet loaded", getComputedStyle(document.body).margin, "0px");
  check("nothing is remote", all("[src^=http], [href^=http], [src^='//'], [href^='//']").length, 0);
  document.body.textContent = `\n${results.join("\n")}\nfinished\n`;
});
