"""Django Ninja: JSON that has the items and their count, and no link to the next page."""

from books import NONE, ONE, PAGE, truth
from programs import django
from run import Job

URLS = f"""
from django.urls import path
from ninja import ModelSchema, NinjaAPI, pagination
from shop.models import Book

api = NinjaAPI(openapi_url="/")

class Row(ModelSchema):
    class Meta:
        model, fields = Book, "__all__"

@api.get("/page", response=list[Row])
@pagination.paginate(pagination.PageNumberPagination, page_size={PAGE})
def by_page(request, search: str = ""):
    return Book.objects.filter(title__contains=search).order_by("id")

@api.get("/offset", response=list[Row])
@pagination.paginate(pagination.LimitOffsetPagination)
def by_offset(request):
    return Book.objects.order_by("id")

urlpatterns = [path("", api.urls)]
"""


def start(stage):
    django.start(stage, URLS)


COLUMNS = ("{title}", "{id}", "{author}", "{pages}", "{in_print}", "{published}", "{summary}")
ALL = truth(*COLUMNS)
JOBS = [
    Job("records /page?page=1 --next", ALL),
    Job("records /page --next", ALL),
    Job("records /offset?limit=10&offset=0 --next", ALL),
    Job("records /offset?limit=10 --next", ALL),
    Job("get /page?page=1 --path items --next", ALL),
    Job("records /page --page-param page", ALL),
    Job("records /offset?limit=10&offset=0 --page-param offset", ALL),
    Job(f"records /page?page=1&search={ONE} --next", truth(*COLUMNS, word=ONE)),
    Job(f"records /page?page=1&search={NONE} --next", []),
]
