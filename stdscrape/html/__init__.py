"""The HTML parser, to be read beside https://html.spec.whatwg.org/multipage/parsing.html.

tokenizer.py cuts text into tokens. Each token goes to the current insertion mode (modes.py),
whose rules are in the *_rules.py files. The rules act on a TreeBuilder (builder.py), which
keeps the stack of open elements (stack.py) and the formatting elements (formatting.py).
Scripting is off, so <noscript> holds ordinary markup.
"""
