"""Options that several files fetch with."""

import stdscrape as ss

SECRETS = {"auth": ("ann", "s3cret"), "headers": {"X-Api-Key": "k3y", "Cookie": "c=c00kie", "Accept": "a/b"}}


def cached(url, **options):
    return ss.get(url, cache="cache", **options)
