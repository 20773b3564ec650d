"""Charsets against public test sets."""

from corpus import corpus, dat_cases, read_json

import stdscrape as ss


def test_encoding_sniffing():
    cases = [one for path in corpus("conformance/html-encoding").glob("*.dat") for one in dat_cases(path)]
    assert len(cases) == 82
    for case in cases:
        # The set's default is windows-1252, which is ours once the bytes are not valid UTF-8.
        decoded = ss.decode(case["data"] + b"\xff")
        assert decoded.encoding == case["encoding"].decode().lower(), case["data"]


def test_every_label():
    for group in read_json("conformance/encoding-labels/encodings.json"):
        for encoding in group["encodings"]:
            for label in encoding["labels"]:
                decoded = ss.decode(b"", content_type=f"text/html; charset={label.upper()}")
                assert decoded.encoding == encoding["name"].lower()


def read_index(name):
    lines = corpus(f"conformance/encoding-labels/index-{name}.txt").read_bytes().split(b"\n")
    rows = (line.split(b"\t") for line in lines if line and not line.startswith(b"#"))
    return {int(row[0]): chr(int(row[1], 16)) for row in rows}


def test_single_byte_indexes():
    groups = read_json("conformance/encoding-labels/encodings.json")
    [group] = [one for one in groups if "single-byte" in one["heading"]]
    for name in (encoding["name"].lower() for encoding in group["encodings"]):
        index = read_index(name.removesuffix("-i"))
        expected = "".join(index.get(pointer, "\ufffd") for pointer in range(128))
        assert ss.decode(bytes(range(128, 256)), encoding=name).text == expected, name


def test_multi_byte_indexes():
    def misses(encoding, index, width, lead, trail, last=10**6):
        return sum(
            ss.decode(bytes([lead(pointer // width), trail(pointer % width)]), encoding=encoding).text != text
            for pointer, text in read_index(index).items()
            if pointer < last
        )

    def around_delete(n):
        return n + (0x40 if n < 0x3F else 0x41)

    assert misses("euc-kr", "euc-kr", 190, 0x81.__add__, 0x41.__add__) == 0
    assert misses("gbk", "gb18030", 190, 0x81.__add__, around_delete) == 0
    assert misses("euc-jp", "jis0208", 94, 0xA1.__add__, 0xA1.__add__, last=94 * 94) == 0
    assert misses("shift_jis", "jis0208", 188, lambda n: n + (0x81 if n < 0x1F else 0xC1), around_delete) == 0
    # Python's tables lack some Hong Kong characters and repeats, out of 18,590.
    assert misses("big5", "big5", 157, 0x81.__add__, lambda n: n + (0x40 if n < 0x3F else 0x62)) <= 193


def test_legacy_encodings():
    declared = 0
    for path in corpus("conformance/legacy-encodings").glob("*/*"):
        decoded = ss.decode(path.read_bytes())
        if not decoded.reason.startswith("a guess"):
            declared += 1
            assert decoded.encoding == path.parent.name.lower(), path
    assert declared == 186
