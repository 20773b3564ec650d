"""Each mistake is (the solution's text, what a learner writes instead, words of the report)."""

MISTAKES = [
    ('.get("class", "").split()', '.get("class", "")', "a whole word"),
    ("all(passes(", "any(passes(", "All of a step's tests"),
    ("attribute.lower() in element.attrs", "element.attrs.get(attribute.lower())", "is still there"),
    ("ancestor = element.parent", "ancestor = element", "not its own ancestor"),
    ('if combinator == ">":', "if True:", "Any ancestor will do"),
    (
        "if matches(ancestor, steps[:-1]):\n            return True",
        "if matches(ancestor, steps[-2:-1]):\n            return matches(ancestor, steps[:-1])",
        "go on to the next",
    ),
    ('.get("class", "").split()', '.get("class", "").lower().split()', "keeps its case"),
    ('"").split()', '"").split(" ")', "Any white space"),
    ("all(tests for _, tests in steps)", "steps[-1][1]", "first step needs"),
    ("matches(element.parent, steps[:-1])", "matches(element.parent, steps[-2:-1])", "all the earlier steps"),
    ('(value[1:-1] if value[0] in "\\"\'" else value)', 'value.strip("\\"\'")', "outer pair"),
    ("attrs.get(attribute.lower())", 'attrs.get(attribute.lower(), "")', "not an empty one"),
    (
        'element.attrs.get("id") == id_name',
        'id_name in element.attrs.get("id", "").split()',
        "not a list of words",
    ),
]
