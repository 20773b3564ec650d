"""Turn a form and what the user typed into the request that a browser would send.

https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-algorithm
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..encoding.decoders import encode_as
from ..url.resolve import is_web, split_url
from .body import as_pairs, as_upload, multipart, url_encoded
from .request import Call

if TYPE_CHECKING:
    from ..extract.forms import Button, Form


def pressed_button(form: Form, values: Mapping[str, Any]) -> tuple[Button | None, dict[str, Any]]:
    """Return the button to press, and the rest of the values.

    A button is pressed by giving its name its value, or True for the first of that name.
    """
    rest = dict(values)
    for button in form.buttons:
        if values.get(button.name) is True or values.get(button.name) == button.value:
            del rest[button.name]
            return button, rest
        if button.is_image and _click_names(button)[0] in values:
            return button, rest
    # A value that no button of its name has is sent as it is, in place of the default button.
    named = {button.name for button in form.buttons}.difference(form.fields, form.box_values)
    if any(values.get(name) not in (None, False) for name in named):
        return None, rest
    default = form.default_button
    is_left_out = default and values.get(default.name, True) in (None, False)
    return (None if is_left_out else default), rest


def _click_names(button: Button) -> list[str]:
    """Return the names under which an image button sends the x and y of the click."""
    return [f"{button.name}.{axis}" if button.name else axis for axis in "xy"]


def fill_call(call: Call, form: Form, button: Button | None, values: Mapping[str, Any]) -> None:
    """Give a call to the form's action its query or body, and say what page it comes from."""
    pairs = _filled_pairs(form, button, values)
    texts = [(name, value[0] if isinstance(value, tuple) else value) for name, value in pairs]
    call.method, kind = (button or form).method, (button or form).enctype
    if call.method == "GET":  # the action's own query is dropped
        call.url = re.split("[?#]", call.url)[0] + "?" + url_encoded(texts, form.encoding)
    elif kind == "multipart/form-data":
        call.body, kind = multipart(pairs, form.encoding)
    elif kind == "text/plain":
        call.body = encode_as("".join(f"{name}={text}\r\n" for name, text in texts), form.encoding)
    else:
        call.body = url_encoded(texts, form.encoding).encode()
    if call.method == "POST":
        call.headers["content-type"] = kind
    if form.page_url and is_web(form.page_url):
        call.referrer = split_url(form.page_url)


def _filled_pairs(form: Form, button: Button | None, values: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """List the names and values to send. A given value replaces the form's own, and a new name goes last."""
    unused = dict(values)
    given = [(name, unused.pop(name, None) if name in values else own) for name, own in form.pairs]
    pressed: list[tuple[str, Any]] = []
    if button and button.is_image:
        pressed = [(name, unused.pop(name, 0)) for name in _click_names(button)]
    elif button and button.name:
        pressed = [(button.name, button.value)]
    given += unused.items()
    place = button.place if button and button.place < len(form.pairs) else len(given)
    fields = given[:place] + pressed + given[place:]
    return [(name, one) for name, value in fields for one in _values_to_send(form, name, value)]


def _values_to_send(form: Form, name: str, value: Any) -> list[Any]:
    """Turn one field's value into uploads, or into texts with CRLF line ends."""
    if name in form.file_fields and value is not None:
        files = value if isinstance(value, list) else [value or ("", b"")]
        return [as_upload(name, file) for file in files]
    if isinstance(value, bool):  # ticks or clears a check box
        unticked, ticked = form.box_values.get(name, ([], ["on"]))
        value = ticked if value else unticked
    return [re.sub(r"\r\n?|\n", "\r\n", str(text)) for _, text in as_pairs({name: value})]
