"""The classroom page in a real browser."""

import pytest
from chromium import CHROMIUM, in_chromium

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

MESSY = (
    "<title>Shop</title><body lang=en><!-- note --><p><b><i>one</b></i> <b>two<div>three</b></div>"
    + "<table>"
    + "<tr><td>tea<td>2\n" * 70
    + "</tr>stray<a href=/x>link</a></table>"
    + "<section><span><span><span><em>many repairs</section></em>"
    + "<div>" * 45
    + "deep"
    + "</div>" * 45
    + "<body class=late><ul><li>a<li>b</ul>"
)
EVERY_STEP = """
const box = element => element.getBoundingClientRect();
const inside = (part, pane) => box(part).top >= box(pane).top - 1 && box(part).bottom <= box(pane).bottom + 1;
const inWindow = element => box(element).top >= 0 && box(element).bottom <= view.innerHeight;
const seen = [];
for (const token of all("#source span")) {
  const boxes = all("html, #step, #step div, nav, h1, h2, #tree, #tree div, #stack, #source");
  seen.push({
    token: token.textContent,
    marked: all("#tree .now, #tree .closed").filter(row => inside(row, $("#tree"))).map(row => row.textContent),
    out_of_view: [
      ...all("#source, #stack, #tree, #step").filter(pane => !inWindow(pane)).map(pane => pane.id),
      ...(token.textContent && !inside(token, $("#source")) ? ["token"] : []),
    ],
    clipped: boxes.filter(one => one.scrollWidth > one.clientWidth + 1).length
      + all("#step div").filter(line => !inside(line, $("#step"))).length,
  });
  press("ArrowRight");
}
return seen;
"""


@pytest.mark.parametrize("size", [(1280, 800), (853, 400), (360, 640)], ids=["desktop", "projector", "phone"])
def test_the_changed_node_is_in_view_and_no_text_is_clipped(size):
    steps = in_chromium(MESSY, EVERY_STEP, size)
    assert [step for step in steps if step["out_of_view"] or step["clipped"]] == []
    assert [step["token"] for step in steps if not step["marked"]] == ["</i>", "</em>"]  # they are ignored
    marked = {step["token"]: step["marked"] for step in steps}
    assert marked["stray"] == ['"stray"']
    assert marked["</table>"][0] == "<table>"
    assert marked["<body class=late>"] == ["<body lang='en' class='late'>"]
    assert marked["<!-- note -->"] == ["<!-- note -->"]


def test_keys_go_from_repair_to_repair():
    script = """return ["R", "r", "r", "P", "p", "End", "Home"].map(key => {
      press(key);
      return $("#step .repaired")?.textContent.split(":")[0] ?? "";
    });"""
    said = in_chromium("<html><head></head><body></i>a</u>b</s>", script)
    assert said == [f"Repair {number} of 3" for number in (1, 2, 3, 2, 1)] + ["", ""]


def test_deep_nesting_is_still_indented():
    script = """press("End");
    return all("#tree div").map(row => parseFloat(view.getComputedStyle(row).paddingLeft));"""
    indents = in_chromium("<div>" * 60, script, (360, 640))[2:]
    assert len(indents) == 61 and all(outer + 2 < inner for outer, inner in zip(indents, indents[1:]))


def test_a_click_inside_an_opened_script_does_not_scroll():
    script = """$("#source details").open = true;
    $("#source").scrollTop = 2000;
    $("#source details").click();
    return [$("#source").scrollTop, $("#step").textContent.slice(0, 6)];"""
    assert in_chromium("<script>" + "f();\n" * 500 + "</script>", script) == [2000, "Step 2"]


def test_earlier_lines_are_in_the_tree_but_are_not_marked():
    script = """return ["#tree div", "#tree .now"].map(rows => all(rows).map(row => row.textContent));"""
    rows, marked = in_chromium("<p>a\n<br>", script, lines=range(2, 3))
    assert "<p>" in rows and marked == ["<br>"]
