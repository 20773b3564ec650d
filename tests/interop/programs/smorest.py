"""flask-smorest: a bare JSON array, with its paging in the X-Pagination header."""

import json

from books import BOOKS, NONE, ONE, PAGE, truth
from run import Job

APP = f"""
import json
from flask import Flask, request
from flask_smorest import Api, Blueprint, Page

app = Flask("shop")
app.config.update(API_TITLE="Shop", API_VERSION="1", OPENAPI_VERSION="3.0.2", OPENAPI_URL_PREFIX="/",
                  OPENAPI_JSON_PATH="/")
routes = Blueprint("books", "books")

@routes.route("/books")
@routes.response(200)
@routes.paginate(Page, page_size={PAGE})
def books():
    return [book for book in json.load(open("books.json")) if request.args.get("search", "") in book["title"]]

Api(app).register_blueprint(routes)
"""


def start(stage):
    stage.write("app.py", APP)
    stage.write("books.json", json.dumps(BOOKS))
    stage.serve("flask", "run", "--port", stage.port)


COLUMNS = ("{title}", "{id}", "{author}", "{pages}", "{in_print}", "{published}", "{summary}")
ALL = truth(*COLUMNS)
JOBS = [
    Job("records /books --next", ALL),
    Job("records /books?page=1&page_size=10 --next", ALL),
    Job("records /books?page_size=23 --next", ALL),  # the last page has one book
    Job("get /books --next", ALL),
    Job("records /books --page-param page", ALL),
    Job(f"records /books?search={ONE} --next", truth(*COLUMNS, word=ONE)),
    Job(f"records /books?search={NONE} --next", []),
]
