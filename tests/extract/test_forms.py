"""A form's fields, and what submitting it sends."""

import pytest
from samples import URL, page_at_url

import stdscrape as ss


def test_a_form_holds_what_a_browser_would_send():
    [form] = ss.forms(
        page_at_url(
            """<form id=f method=PoSt action=go><input type=hidden name=token value=" t ">
            <input name=q><input value=nameless><input name=off disabled>
            <input type=checkbox name=c checked><input type=checkbox name=unticked>
            <input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>
            <select name=s><option disabled>x<option> a  b </select>
            <select name=m multiple><option selected>1<option>2<option selected value=3>c</select>
            <fieldset disabled><legend><input name=legend></legend><input name=gone></fieldset>
            <textarea name=t>\nx</textarea><input type=range name=v><input name=away form=other>
            <button name=go value=1></button><input type=reset name=reset></form><input name=out form=f>"""
        )
    )
    assert (form.method, form.action, form.buttons[0][:2]) == ("POST", URL + "go", ("go", "1"))
    assert form.fields == {
        **{"token": " t ", "q": "", "c": "on", "r": "2", "s": "a b", "m": ["1", "3"]},
        **{"legend": "", "t": "x", "v": "50", "out": ""},
    }
    assert " t " not in repr(form)


def test_a_form_in_a_table_keeps_its_controls():
    markup = (
        "<table><form><input type=hidden name=a><tr><td><input name=b></td></tr></form></table><input name=c>"
    )
    assert list(ss.forms(markup)[0].fields) == ["a", "b"]


BOX, TWIN = "<input type=checkbox name=n value=1 checked>", "<input type=hidden name=n value=0>"


@pytest.mark.parametrize(
    ("controls", "values", "target", "body"),
    [
        ("<input name=u><button name=go>", {"u": "ann"}, "/a", "u=ann&go="),
        ("<button name=go value=1></button><input name=u>", {}, "/a", "go=1&u="),
        ("<input name=q><button name=q value=1>", {"q": "tea"}, "/a", "q=tea&q=1"),
        ("<button name=go>", {"go": False}, "/a", ""),
        ("<button name=go>", {"go": "else"}, "/a", "go=else"),
        ("<button name=go></button><button name=no>", {"no": True}, "/a", "no="),
        ("<button name=go disabled></button><button name=delete>", {}, "/a", ""),
        ("<button type=button name=b></button><input type=image>", {}, "/a", "x=0&y=0"),
        ("<button name=go></button><input type=image name=m>", {"m.x": 4}, "/a", "m.x=4&m.y=0"),
        ("</form><button form=f name=out>", {}, "/a", "out="),
        ("<input name=u><button formaction=/b formmethod=get></button><button name=no>", {}, "/b?u=", ""),
        ("<button formaction=/b>", {"": False}, "/a", ""),
        (TWIN + BOX, {"n": False}, "/a", "n=0"),
        (TWIN + BOX, {"n": True}, "/a", "n=0&n=1"),
        (BOX.replace("checked", "") + TWIN, {"n": True}, "/a", "n=1&n=0"),
        (TWIN + BOX, {"n": None}, "/a", ""),
    ],
)
def test_which_button_and_boxes_are_sent(serve, controls, values, target, body):
    server = serve({"*": f"<form id=f method=post action=/a>{controls}"})
    with ss.Session() as session:
        session.submit(ss.forms(session.get(server.url))[0], values)
    assert (server.requests[1].target, server.requests[1].body.decode()) == (target, body)
