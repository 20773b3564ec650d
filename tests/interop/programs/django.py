"""Django's admin, behind its login."""

import json

from books import BOOKS, EVERY, NONE, ONE, PAGE, truth
from run import Job

SETTINGS = """
SECRET_KEY, DEBUG, ROOT_URLCONF, STATIC_URL = "interop", True, "shop.urls", "/static/"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.db"}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
INSTALLED_APPS = ["shop", "rest_framework"] + [
    "django.contrib." + name for name in "admin auth contenttypes sessions messages staticfiles".split()]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware", "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware", "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {
    "context_processors": ["django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth", "django.contrib.messages.context_processors.messages"]}}]
"""
MODELS = """
from django.db import models

class Book(models.Model):
    slug, title, author, genre = (models.CharField(max_length=80) for _ in range(4))
    pages, in_print, published = models.IntegerField(), models.BooleanField(), models.DateField()
    summary = models.TextField()

    def __str__(self):
        return self.title
"""
URLS = f"""
from django.contrib import admin
from django.urls import path
from django.views.generic import RedirectView
from shop.models import Book

admin.site.register(
    Book, list_display=["id", "title", "author", "pages", "in_print"], list_per_page={PAGE},
    list_filter=["in_print", "genre"], search_fields=["title", "summary"])
urlpatterns = [path("admin/", admin.site.urls), path("", RedirectView.as_view(url="/admin/"))]
"""


def start(stage, urls=URLS):
    for name, text in {"__init__": "", "settings": SETTINGS, "models": MODELS, "urls": urls}.items():
        stage.write(f"shop/{name}.py", text)
    stage.write("books.json", json.dumps([{"model": "shop.book", "fields": book} for book in BOOKS]))
    stage.env.update(DJANGO_SETTINGS_MODULE="shop.settings", DJANGO_SUPERUSER_PASSWORD="popcorn")
    manage = ["python", "-m", "django"]
    stage.run(*manage, "migrate", "--run-syncdb")
    stage.run(*manage, "loaddata", "books.json")
    stage.run(*manage, "createsuperuser", "--noinput", "--username=clerk", "--email=clerk@example.org")
    stage.serve(*manage, "runserver", "--noreload", f"127.0.0.1:{stage.port}")


LIST, LOGIN = "/admin/shop/book/", "--cookies cookies.txt"
COLUMNS = ("{title}", "{id}", "{author}", "{pages}", "{in_print}")
JOBS = [
    Job(f"submit /admin/ username=clerk password=popcorn {LOGIN}", None),
    Job(f"records {LIST} --next {LOGIN}", truth(*COLUMNS)),
    Job(f"tables {LIST} --next {LOGIN}", truth(*COLUMNS)),
    Job(f"records {LIST} --page-param p {LOGIN}", truth(*COLUMNS)),
    Job(f"tables {LIST} --page-param p {LOGIN}", truth(*COLUMNS)),
    Job(
        f"records {LIST} --next --detail link --field summary=textarea {LOGIN}", truth("{title}", "{summary}")
    ),
    Job(f"records {LIST}?q={EVERY} --next {LOGIN}", truth(*COLUMNS)),
    Job(f"records {LIST}?q={ONE} {LOGIN}", truth(*COLUMNS, word=ONE)),
    Job(f"tables {LIST}?q={ONE} {LOGIN}", truth(*COLUMNS, word=ONE)),
    Job(f"records {LIST}?q={NONE} {LOGIN}", []),
    Job(f"tables {LIST}?q={NONE} {LOGIN}", []),
    # Each page says nofollow, and each order and filter gives a book's page another URL.
    Job(
        rf"crawl {LIST}?p=1 --follow '\?p=\d+$' --match /change/ --field title=#id_title --ignore-robots {LOGIN}",
        truth("{title}"),
    ),
]
