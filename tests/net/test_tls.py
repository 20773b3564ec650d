"""Which TLS servers open, and what is said of those that do not."""

import re
import ssl
from pathlib import Path

import pytest
from conftest import ROOT

import stdscrape as ss
from fixtures.server import AUTHORITY, CERTIFICATES, redirect
from stdscrape.net.tls import tls_context

INTERMEDIATE = CERTIFICATES / "intermediate.pem"


@pytest.fixture
def lone(serve):
    """A server that does not send its intermediate certificate."""
    server = serve({"/": "ok"}, certificate="good.pem")
    server.tls = server._server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.tls.load_cert_chain(CERTIFICATES / "rsa.pem", CERTIFICATES / "rsa.key")
    return server


def test_a_private_authority_is_trusted_once_it_is_named(serve, monkeypatch):
    server = serve({"/": "ok"}, certificate="good.pem")
    with pytest.raises(ss.FetchError, match="not trusted.*ca_file"):
        ss.get(server.url)
    Path("ca.cer").write_bytes(ssl.PEM_cert_to_DER_cert(AUTHORITY.read_text()))
    Path("windows.pem").write_bytes(b"\xef\xbb\xbf" + AUTHORITY.read_bytes().replace(b"\n", b"\r\n"))
    for path in (AUTHORITY, "ca.cer", "windows.pem"):
        with ss.Session(ca_file=path) as session:
            assert [session.get(server.url).text for _ in range(2)] == ["ok"] * 2
    assert len({request.connection for request in server.requests}) == 3
    monkeypatch.setenv("SSL_CERT_FILE", str(AUTHORITY))
    assert ss.get(server.url).text == "ok"


@pytest.mark.parametrize(
    ("certificate", "ca_file", "cause"),
    [
        ("other-name.pem", AUTHORITY, "for another name"),
        ("expired.pem", AUTHORITY, "not valid today"),
        ("good.pem", "missing.pem", "cannot read missing.pem"),
        ("good.pem", __file__, "holds no certificate"),
    ],
)
def test_what_is_wrong_with_a_certificate_is_named(serve, certificate, ca_file, cause):
    with pytest.raises(ss.FetchError, match=cause):
        ss.get(serve({}, certificate=certificate).url, ca_file=ca_file)


def test_an_intermediate_vouches_for_its_own_sites_alone(lone, serve):
    assert ss.get(lone.url, ca_file=INTERMEDIATE).text == "ok"
    with pytest.raises(ss.FetchError, match="not trusted.*intermediate.pem"):
        ss.get(serve({}, certificate="good.pem").url, ca_file=INTERMEDIATE)


def test_a_folder_of_plainly_named_files(lone, serve):
    Path("ca/old").mkdir(parents=True)
    Path("ca/README").write_text("Ask the help desk.")
    with pytest.raises(ss.FetchError, match="ca holds no certificate"):
        ss.get(lone.url, ca_file="ca")
    Path("ca/root.pem").write_bytes(AUTHORITY.read_bytes())
    assert ss.get(serve({"/": "ok"}, certificate="good.pem").url, ca_file="ca").text == "ok"
    Path("ca/issuing.cer").write_bytes(ssl.PEM_cert_to_DER_cert(INTERMEDIATE.read_text()))
    assert ss.get(lone.url, ca_file="ca").text == "ok"


@pytest.mark.parametrize("suite", ["AES128-GCM-SHA256", "ECDHE-RSA-AES256-SHA", "AES128-SHA"])
def test_older_suites_open_and_are_still_checked(lone, suite):
    lone.tls.maximum_version = ssl.TLSVersion.TLSv1_2
    lone.tls.set_ciphers(suite)
    assert ss.get(lone.url, ca_file=INTERMEDIATE).text == "ok"
    with pytest.raises(ss.FetchError, match="not trusted"):
        ss.get(lone.url, ca_file=AUTHORITY)


def test_a_missing_intermediate_is_named(lone, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(AUTHORITY))
    with pytest.raises(ss.FetchError, match="does not send its intermediate"):
        ss.get(lone.url)


@pytest.mark.skipif(hasattr(ssl, "enum_certificates"), reason="Windows has a store of its own")
def test_an_empty_store_is_named(lone, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    with pytest.raises(ss.FetchError, match="no certificate authorities.*Install Certificates"):
        ss.get(lone.url)


def test_no_shared_cipher_is_named(lone):
    lone.tls.maximum_version = ssl.TLSVersion.TLSv1_2
    lone.tls.set_ciphers("AES128-SHA256")
    with pytest.raises(ss.FetchError, match="shares no cipher"):
        ss.get(lone.url, ca_file=INTERMEDIATE)


def test_plain_http_is_named(serve):
    server = serve({})
    server._server.finish_request = lambda client, _: (
        client.recv(9999),
        client.send(b"HTTP/1.1 400 Bad\r\n\r\n"),
    )
    with pytest.raises(ss.FetchError, match="does not speak TLS"):
        ss.get(server.url.replace("http", "https"))


@pytest.mark.parametrize(("method", "status"), [("POST", 307), ("POST", 308), ("PUT", 302)])
def test_a_redirect_never_takes_a_body_out_of_tls(serve, method, status):
    plain, other = serve({"/": "ok"}), serve({"/": "ok"}, certificate="good.pem")
    routes = {"/down": redirect(plain.url, status), "/across": redirect(other.url, status)}
    server = serve({**routes, "/done": redirect(plain.url, 303)}, certificate="good.pem")
    with ss.Session(ca_file=AUTHORITY, auth="token") as session:
        with pytest.raises(ss.FetchError, match="unencrypted"):
            session.request(method, server.url + "/down", data="secret")
        assert plain.requests == []
        session.request(method, server.url + "/across", data="secret")
        session.request(method, server.url + "/done", data="secret")
    assert (other.requests[0].body, plain.requests[0].body) == (b"secret", b"")
    assert not any("authorization" in one.headers for one in other.requests + plain.requests)


def tightened(ca_file):
    """The session that docs/security.md makes, trusting this authority."""
    code = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "security.md").read_text("utf-8"))[1]
    names = {}
    exec(
        code.replace("create_default_context()", "create_default_context(cafile=ca_file)"),
        {"ca_file": ca_file},
        names,
    )
    return names["session"]


def test_tightened_settings_open_a_site_and_log_no_keys(serve, monkeypatch):
    monkeypatch.setenv("SSLKEYLOGFILE", "keys.log")
    Path("ca.pem").write_bytes(AUTHORITY.read_bytes())  # a new path, so that the context is made now
    server = serve({"/": "ok"}, certificate="good.pem")
    with tightened(AUTHORITY) as session:
        session._transport.context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # which our authority fails
        assert session.get(server.url).text == ss.get(server.url, ca_file="ca.pem").text == "ok"
    assert "SECRET" not in Path("keys.log").read_text()


@pytest.mark.parametrize("suite", ["AES128-GCM-SHA256", "ECDHE-RSA-AES256-SHA"])
def test_tightened_settings_refuse_older_suites(lone, suite):
    lone.tls.maximum_version = ssl.TLSVersion.TLSv1_2
    lone.tls.set_ciphers(suite)
    with pytest.raises(ss.FetchError, match="shares no cipher"):
        tightened(INTERMEDIATE).get(lone.url)


def test_tightened_settings_want_a_root(lone):
    with pytest.raises(ss.FetchError, match="not trusted"):
        tightened(INTERMEDIATE).get(lone.url)


def test_tightened_settings_want_secure_renegotiation(serve):
    def answer(client, _):
        """A TLS 1.2 ServerHello with no extensions, and then the alert "access denied"."""
        client.recv(9999)
        hello = b"\x02\x00\x00\x26\x03\x03" + bytes(32) + b"\x00\xc0\x2f\x00"
        client.sendall(b"\x16\x03\x03\x00\x2a" + hello + b"\x15\x03\x03\x00\x02\x02\x31")
        client.recv(9999)

    server = serve({})
    server._server.finish_request = answer
    url = server.url.replace("http", "https")
    with pytest.raises(ss.FetchError, match="access denied"):  # so the hello was accepted
        ss.get(url, ca_file=AUTHORITY)
    with pytest.raises(ss.FetchError, match="legacy renegotiation"):
        tightened(AUTHORITY).get(url)


def test_tightened_settings_are_strict_about_a_certificates_form(serve):
    with pytest.raises(ss.FetchError, match="unsafe or faulty"):
        tightened(AUTHORITY).get(serve({}, certificate="good.pem").url)


def test_nothing_weaker_than_a_browsers_is_offered():
    for context in (tls_context(None), tightened(AUTHORITY)._transport.context):
        assert context.minimum_version == ssl.TLSVersion.TLSv1_2
        assert not [suite for suite in context.get_ciphers() if "-CCM" in suite["name"]]
