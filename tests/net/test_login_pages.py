"""Which addresses are a site's login."""

import pytest

import stdscrape as ss
from stdscrape.extract.login import is_login_page
from stdscrape.url.login import leads_to_login


@pytest.mark.parametrize(
    ("landed", "is_login"),
    [
        *(
            (url, True)
            for url in """/login /log-in/ /users/sign_in?next=/a /en/Login.aspx /wp-login.php /cas/login /session/new
            /login;jsessionid=1 /login/index.php /sso/start /oauth2/v2.0/authorize /idp/SAML2/Redirect /auth
            //login.b.example/ //sso.b.example/a /a?SAMLRequest=x /a?client_id=1&redirect_uri=x
            /index.php?action=login""".split()
        ),
        *(
            (url, False)
            for url in """/ /authors/ /blog/how-to-login-safely /docs/auth/tokens.html /docs/auth/ /tags/login
            /img/login.png /auth/files/a.pdf /session/12 //authors.b.example/ //login.example/ /search?q=login
            /a?client_id=1 /a?next=/login""".split()
        ),
    ],
)
def test_what_counts_as_a_bounce_to_a_login(landed, is_login):
    landed = ss.resolve_url("https://a.example/", landed)
    assert leads_to_login("https://a.example/report", landed) is is_login
    assert not leads_to_login("https://a.example/signin", landed)


def test_a_login_link_in_the_menu_of_a_short_page_does_not_make_it_a_login_page(serve):
    top = "<title>Shop</title><div><a href=/login>Login</a></div><form><input type=password name=p></form>"
    server = serve({"*": top + "<ul><li><h2>Teapot</h2><li><h2>Lantern</h2></ul>", "/robots.txt": ""})
    assert len(list(ss.scrape(server.url, "li", {"name": "h2"}, next=True, delay=0))) == 2


@pytest.mark.parametrize("heading, is_login", [("Permission denied", True), ("Teas", False)])
def test_the_first_heading_says_whether_a_login_box_is_the_page(heading, is_login):
    page = ss.parse(f"<h1>{heading}</h1><p>Some text.<h1>Login</h1><form><input type=password>")
    assert is_login_page(page) is is_login
