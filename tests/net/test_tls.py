"""Which TLS servers open, and what is said of those that do not."""

import ssl
from pathlib import Path

import pytest

import stdscrape as ss
from fixtures.server import AUTHORITY, CERTIFICATES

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
