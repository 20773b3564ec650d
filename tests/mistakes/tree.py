"""Each mistake is (the solution's text, what a learner writes instead, words of the report)."""

MISTAKES = [
    ("Element(name, attrs, parent)", "Element(name, attrs)", "knows its parent"),
    ("tokens[0][2] if tokens else {}", "dict(attrs)", "are not a browser's"),
    ("child.spaced_text()", "child.text()", "which trims"),
    ("if name not in VOID:", "if True:", "do not push it"),
    ('self.end({tag}, walls={"table"})', "self.stack.pop()", "closes its own element"),
    ("reversed(range(len(self.stack)))", "range(len(self.stack))", "from the top of the stack"),
    ('walls={"ul", "ol", "table"}', "walls=set()", "`ul` is a wall"),
    ('self.open("tbody", {})', "pass", "Open a tbody"),
    ('walls={"ul", "ol", "table"}', 'walls={"ul", "ol"}', "An item in a cell"),
    ("self.end({tag},", "self.end(tag,", "names as a set"),
    ('self.end({"li"},', 'self.end("li",', "names as a set"),
    ('{tag}, walls={"table"}', '{tag}, walls="table"', "walls as a set"),
    ('{"p"}, walls={"table"}', '{"p"}, walls="table"', "walls as a set"),
    ('"th"}, walls={"table"}', '"th"}, walls="table"', "walls as a set"),
    ('self.end({"thead", "tbody", "tfoot"}', 'self.end({"thead", "tbody"}', "tfoot is a row group"),
    ("child.name in BREAKS", "child.name in BLOCKS", "Use BREAKS"),
    ("tokens[0][2] if tokens else {}", "tokens[0][2]", "no token"),
]
