"""Django REST framework, with each of its three kinds of pagination."""

from books import NONE, ONE, PAGE, truth
from programs import django
from run import Job

URLS = f"""
from rest_framework import filters, pagination, routers, serializers, viewsets
from shop.models import Book

router = routers.DefaultRouter()
for name, kind in dict(page="PageNumber", offset="LimitOffset", cursor="Cursor").items():
    class Books(viewsets.ReadOnlyModelViewSet):
        queryset = Book.objects.order_by("id")
        filter_backends, search_fields = [filters.SearchFilter], ["title"]

        class pagination_class(getattr(pagination, kind + "Pagination")):
            page_size, default_limit, ordering = {PAGE}, {PAGE}, "id"

        class serializer_class(serializers.ModelSerializer):
            url = serializers.HyperlinkedIdentityField(name + "-detail")

            class Meta:
                model, fields = Book, "__all__"

    router.register(name, Books, name)
urlpatterns = router.urls
"""


def start(stage):
    django.start(stage, URLS)


COLUMNS = ("{title}", "{id}", "{author}", "{pages}", "{in_print}", "{published}", "{summary}")
ALL = truth(*COLUMNS)
JOBS = [
    Job("records /page/ --next", ALL),
    Job("records /offset/ --next", ALL),
    Job("records /cursor/ --next", ALL),
    Job("get /cursor/ --path results --next", ALL),
    Job("records /page/ --page-param page", ALL),
    Job("records /offset/ --page-param offset", ALL),
    Job("records /page/ --next --detail url --field again=summary", truth(*COLUMNS, "{summary}")),
    Job(f"records /page/?search={ONE} --next", truth(*COLUMNS, word=ONE)),
    Job(f"records /page/?search={NONE} --next", []),
]
