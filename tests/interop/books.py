"""The data that every program is loaded with: 47 books, which make pages of 20, 20 and 7."""

from datetime import date, timedelta

PAGE = 20
OPENINGS = ["Amber", "Café", "Distant", "Frozen", "Hollow", "Salt &", "The Last Quiet"]
ENDINGS = ["Harbour", "Lantern", "Meadow", "Orchard", "River", "Tides", "Winter Garden"]
AUTHORS = ["Ada Okafor", "Björn Lind", "Chen Wei", "Dolores Ruiz", "Emeka Stone"]
GENRES = ["Crime", "History", "Travel"]


def make_book(number):
    title = "Zeppelin Summer" if number == 29 else f"{OPENINGS[number % 7]} {ENDINGS[number // 7]}"
    return {
        "id": number,
        "slug": f"book-{number:02}",
        "title": title,
        "author": AUTHORS[number % 5],
        "genre": GENRES[number % 3],
        "pages": 100 + 7 * number,
        "in_print": number % 4 != 0,
        "published": str(date(2021, 1, 1) + timedelta(days=5 * number)),
        "summary": f"This novel follows {number + 50} travellers, who set out at dawn and never come home.",
    }


BOOKS = [make_book(number) for number in range(1, 48)]
# Words to search for: one that every summary has, one that a single title has, and one that nothing has.
EVERY, ONE, NONE = "novel", "Zeppelin", "xylophone"


def truth(*templates, word=""):
    """A row for each book, or each with `word` in its title. The first value tells the rows apart."""
    return [[template.format(**book) for template in templates] for book in BOOKS if word in book["title"]]
