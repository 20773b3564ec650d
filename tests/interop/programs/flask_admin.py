"""Flask-Admin: a list with a yes/no column of icons, under a numbered pager and under one of two arrows."""

import json

from books import BOOKS, EVERY, NONE, ONE, PAGE, truth
from run import Job

APP = f"""
import json
from flask import Flask
from flask_admin import Admin
from flask_admin.contrib.sqla import ModelView
from flask_sqlalchemy import SQLAlchemy

app = Flask("shop")
app.config.update(SECRET_KEY="interop", SQLALCHEMY_DATABASE_URI="sqlite:///shop.db")
db = SQLAlchemy(app)

class Book(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    slug, title, author, genre, published, summary = (db.Column(db.String) for _ in range(6))
    pages, in_print = db.Column(db.Integer), db.Column(db.Boolean)

class Numbered(ModelView):
    column_list, column_searchable_list = ["title", "author", "pages", "in_print"], ["title", "summary"]
    page_size, can_view_details = {PAGE}, True

class Arrows(Numbered):
    simple_list_pager = True

with app.app_context():
    db.create_all()
    db.session.add_all(Book(**book) for book in json.load(open("books.json")))
    db.session.commit()
Admin(app, url="/").add_views(Numbered(Book, db), Arrows(Book, db, name="Arrows", endpoint="arrows"))
"""


def start(stage):
    stage.write("app.py", APP)
    stage.write("books.json", json.dumps(BOOKS))
    stage.serve("flask", "run", "--port", stage.port)


COLUMNS = ("{title}", "{author}", "{pages}")
ALL, HIT = truth(*COLUMNS), truth(*COLUMNS, word=ONE)
# An icon has no text, only a title such as "in_print: true".
ICONS = [[title, f"in_print: {flag.lower()}"] for title, flag in truth("{title}", "{in_print}")]
JOBS = [
    Job("records /book/ --next", ALL),
    Job("tables /book/ --next", ALL),
    Job("records /book/ --next", ICONS),
    Job("tables /book/ --next", ICONS),
    Job("records /arrows/ --next", ALL),
    Job("tables /arrows/ --next", ALL),
    Job("records /book/?page=0 --page-param page", ALL),  # the second page is page=1
    Job("tables /book/?page=0 --page-param page", ALL),
    Job(f"records /book/?search={EVERY} --next", ALL),
    Job(f"records /book/?search={ONE}", HIT),
    Job(f"tables /book/?search={ONE}", HIT),
    Job(f"records /book/?search={NONE}", []),
    Job(f"tables /book/?search={NONE}", []),
]
