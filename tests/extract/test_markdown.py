"""A page as Markdown."""

import pytest
from samples import URL, page_at_url

import stdscrape as ss


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("<h2>A <i>b</i></h2>c<br>d<hr>", "## A *b*\n\nc\\\nd\n\n***"),
        ("<ul><li>a<ol><li>b<li>c</ol><li>d</ul>e", "- a\n  1. b\n  2. c\n- d\n\ne"),
        ("<ul><li>a</li><ul><li>b</ul></ul>", "- a\n  - b"),
        (
            "<table><tr><th>A<th>B<tr><td><img src=/i><td>",
            "| A | B |\n| --- | --- |\n| ![](https://example.org/i) |  |",
        ),
        ("<blockquote><p>a<p>b</blockquote>", "> a\n>\n> b"),
        ("a<b> b </b>c <b>d:</b>e", "a **b** c <strong>d:</strong>e"),
        ("<a href='a (1)'><img src=i alt=[x]></a>", f"[![\\[x\\]]({URL}i)]({URL}a%20%281%29)"),
        (
            "<code>a`*</code><pre><code class=language-py>```\n x</code></pre>",
            "``a`*``\n\n````py\n```\n x\n````",
        ),
        (
            "<table><tr><th>A<th>B<tr><td>a|b<td><b>c</b><br>d",
            "| A | B |\n| --- | --- |\n| a\\|b | **c**<br>d |",
        ),
        ("<table><tr><td><h1>a</h1><td>b</table>", "# a\n\nb"),
        ("<p># a_b *c* [d](e) &lt;f> &amp;lt;<p>1. g", "\\# a_b \\*c\\* \\[d\\](e) \\<f> \\&lt;\n\n1\\. g"),
        ("<a href=javascript:x>a</a><script>b</script>!<a href=/>c</a>", "a\\![c](https://example.org/)"),
    ],
)
def test_structure_is_kept_and_text_is_escaped(markup, markdown):
    assert ss.markdown(page_at_url(markup)) == markdown


@pytest.mark.parametrize(
    ("markup", "written"),
    [
        ("<ol><li>Scope<li value=7>Fees<li>Appeals</ol>", "1. Scope\n<!-- -->\n7. Fees\n8. Appeals"),
        ("<ol reversed><li>b<li>a</ol>", "2. b\n<!-- -->\n1. a"),
        ("<ul><li>a<ol><li value=3>b<li>c</ol></ul>", "- a\n\n  3. b\n  4. c"),
        (
            "<ul><li><input type=checkbox checked> Pack<li><input type=checkbox> Post</ul>",
            "- [x] Pack\n- [ ] Post",
        ),
        ("<ol><li><input type=checkbox><p>Pack</ol><input type=checkbox>Post", "1. [ ] Pack\n\nPost"),
        ("10<sup><a href='http://a.test/'>6</a></sup>", "10[⁶](http://a.test/)"),
        ("See http://a.test/wiki/C_(language).", "See <http://a.test/wiki/C_(language)>."),
        ("(www.a.test/~b)", "([www.a.test/\\~b](http://www.a.test/~b))"),
        ("See http://a.test/b<b>c</b>", "See http://a.test/b<!-- -->**c**"),
        ("Go!www.a.test/_b", "Go\\![www.a.test/\\_b](http://www.a.test/_b)"),
        ("http://a.test/b<br>c", "http://a.test/b \\\nc"),
        ("<a href='http://b.test/'>http://a.test/_b</a>", "[http://a.test/\\_b](http://b.test/)"),
    ],
)
def test_numbers_ticks_and_bare_urls_read_back_the_same(markup, written):
    assert ss.markdown(markup) == written


def test_markdown_gives_a_cells_controls_as_tables_does():
    markup = "<table><tr><th>Size<th>Price<tr><td><select><option>S<option selected>M</select><td><input value=3.40>"
    assert ss.markdown(markup).endswith("| M | 3.40 |") and ss.tables(markup)[0].rows == [["M", "3.40"]]


@pytest.mark.parametrize(
    "code",
    [
        "<pre><span class=linenos>1</span>if dry:\n<span class=linenos>2</span>\n<span class=linenos>3</span>  stop(2)\n</pre>",
        "<table><tr><td class=linenos><div><pre>1\n2\n3</pre></div><td class=code><pre>if dry:\n\n  stop(2)\n</pre></table>",
        "<table><tr><td class=lntd><pre><span class=lnt>1\n</span></pre><td class=lntd><pre>if dry:\n\n  stop(2)</pre></table>",
        "<pre><span class=line>if dry:</span><span class=line></span><span class=line>  stop(2)</span></pre>",
        "<pre><span class=line>if dry:</span>\n<span class=line></span>\n<span class=line>  stop(2)</span></pre>",
        "<pre><span class=token-line>if dry:<br></span><span class=token-line><br></span><span class=token-line>  stop(2)<br></span></pre>",
        "<pre class=line-numbers><code class=line-numbers><div>if dry:</div><div><br></div><div>  stop(2)</div></code></pre>",
    ],
)
def test_code_keeps_its_lines_and_loses_their_numbers(code):
    assert ss.markdown(code) == "```\nif dry:\n\n  stop(2)\n```"


def test_a_permalink_sign_is_left_out_but_not_the_same_sign_in_text():
    page = '<h2>Priming<a class=headerlink href="#here">¶</a></h2><p>See ¶ 4, and <a href="/law">§</a>.'
    assert ss.markdown(page) == "## Priming\n\nSee ¶ 4, and [§](/law)."


def test_bold_that_is_turned_off():
    assert ss.markdown('<b style="font-weight:normal"><p>Shut at <b>night</b></p></b>') == "Shut at **night**"


def test_an_embedded_picture_leaves_its_words():
    assert (
        ss.markdown('<img alt="Chart of dues" src="data:image/png;base64,iVBORw0KGgoA">') == "Chart of dues"
    )
