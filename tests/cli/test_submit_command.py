"""`submit` logs in, and keeps the password to itself."""

from commands import run

SIGN_UP = (
    "<form method=post action=/join><input name=user><input name=mail><input type=password name=pw></form>"
)
SIGN_IN = "<form method=post><input name=user><input type=password name=pw></form>"


def test_a_login_lasts_to_the_next_command(cli, site):
    done = cli(
        "submit", site.url + "/login", "user=me", "password", "--cookies", "c.txt", stdin="popcorn\r\n"
    )
    assert done.returncode == 0 and "Your tickets" in done.out
    assert "Your tickets" in cli("text", site.url + "/account", "--cookies", "c.txt").out
    assert cli("get", site.url + "/account", "--cookies", "c.txt", "-o", "c.txt").returncode == 2


def test_submit_picks_the_form_and_never_prints_the_password(serve):
    def login(request):
        return request.body if b"right" in request.body else SIGN_UP + SIGN_IN

    url = serve({"/": login}).url
    done = run("submit", url, "user=me", "pw=right one", "-v")
    assert (done.returncode, done.out) == (0, "user=me&pw=***") and "right" not in done.err
    for words, status, message in [
        (["pw=hunter2"], 1, "came back"),
        (["hunter2"], 1, "no form has those fields"),
        (["pw"], 2, "no value"),
    ]:
        done = run("submit", url, "user=me", *words)
        assert done.returncode == status and message in done.err and "hunter2" not in done.err + done.out
