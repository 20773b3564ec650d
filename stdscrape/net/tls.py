"""TLS. The certificate's chain and host name are always checked; there is no way to skip that."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from ..errors import FetchError, ScrapeError, require
from ..source import read_file

if TYPE_CHECKING:
    import ssl

# OpenSSL's verification codes.
_EXPIRED_OR_EARLY, _WRONG_NAME = (9, 10), (62, 64)
_UNKNOWN_ISSUER, _SELF_SIGNED = (2, 20, 21), (18, 19)
# OpenSSL's flags, which older Pythons have no names for.
_PARTIAL_CHAIN = 0x80000  # an intermediate authority can be trusted without its root
_LEGACY_SERVER_CONNECT = 0x4  # a server need not know RFC 5746
# Chromium's suites for TLS 1.2, the weakest last. Python's own list lacks the older ones, and has
# DHE, which old servers then choose with a key that is too short.
_CIPHERS = "ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:kRSA+AESGCM:AES128-SHA:AES256-SHA:!aNULL:!AESCCM"
_CAUSES = {  # by the words in OpenSSL's reason
    "wrong version|record layer|too long": "the server does not speak TLS on this port; try http://",
    "protocol": "the server has only TLS before 1.2, which is not safe",
    "certificate|unknown ca": "the server wants a client certificate that it trusts; see handlers=",
    "handshake failure": "the server shares no cipher with us, or wants a client certificate; see handlers=",
    "unrecognized name": "the server has no site of this name; check the host in the URL",
}


def tls_context(ca_file: str | None) -> ssl.SSLContext:
    """Return a context. Sessions share it, as loading the authorities takes longer than a request."""
    require("ssl", "https")
    source = ca_file or os.environ.get("SSL_CERT_FILE", "")
    version = tuple((file, os.stat(file).st_mtime_ns) for file in _files_at(source))
    return _load_context(ca_file, (source, version, os.environ.get("SSL_CERT_DIR")))


def _files_at(path: str) -> list[str]:
    """List the file itself, or those in the folder."""
    try:
        paths = [os.path.join(path, name) for name in os.listdir(path)]
    except OSError:
        paths = [path]
    return list(filter(os.path.isfile, paths))


@lru_cache(maxsize=8)
def _load_context(ca_file: str | None, settings: object) -> ssl.SSLContext:
    import ssl

    # Not create_default_context(): from Python 3.13 that is stricter about the form of a
    # certificate than browsers are, and rejects many companies' own authorities.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    context.verify_flags |= _PARTIAL_CHAIN
    context.options |= _LEGACY_SERVER_CONNECT
    context.set_ciphers(_CIPHERS)
    if ca_file is None:
        context.load_default_certs()
        return context
    if os.path.isdir(ca_file):  # OpenSSL's own `capath` sees only files that are named by a hash
        for file in _files_at(ca_file):
            with suppress(ScrapeError):  # a private key, say, that is not ours to read
                _load_file(context, file)
    else:
        _load_file(context, ca_file)
    if not context.cert_store_stats()["x509"]:
        raise FetchError(f"{ca_file} holds no certificate in PEM or DER form")
    return context


def _load_file(context: ssl.SSLContext, path: str) -> None:
    import ssl

    with suppress(ssl.SSLError):  # it is something else, such as a README
        if (data := read_file(path)).startswith(b"\x30\x82"):  # DER, as Windows exports it
            context.load_verify_locations(cadata=data)
        elif data.startswith(b"\xef\xbb\xbf-"):  # Notepad's byte order mark, which OpenSSL 1 trips on
            context.load_verify_locations(cadata=data.decode("ascii", "ignore"))
        else:
            context.load_verify_locations(cafile=path)


def tls_problem(error: Exception, ca_file: str | None, own_context: ssl.SSLContext | None) -> str | None:
    """Describe a TLS error and its fix. Return None for any other error."""
    code = getattr(error, "verify_code", None)
    said = getattr(error, "verify_message", "").rstrip(".")
    if code in _EXPIRED_OR_EARLY:
        return f"the site's certificate is not valid today ({said}); check this computer's clock, or tell the site"
    if code in _WRONG_NAME:
        return f"the site's certificate is for another name ({said}); check the host in the URL"
    if code in _UNKNOWN_ISSUER or code in _SELF_SIGNED:
        return f"the site's certificate is not trusted ({said}); {_trust_advice(code, ca_file, own_context)}"
    if code is not None:
        return f"the site's certificate is unsafe or faulty ({said}); only its issuer can fix that"
    if type(error).__name__ == "SSLError" and "EOF" not in str(error):
        reason = str(getattr(error, "reason", "")).lower().replace("_", " ")
        causes = (cause for words, cause in _CAUSES.items() if re.search(words, reason))
        return f"TLS failed ({reason}); {next(causes, 'the fault is in the server, or on the way to it')}"
    return None


def _trust_advice(code: object, ca_file: str | None, own_context: ssl.SSLContext | None) -> str:
    import ssl

    fix = "name that authority's file with ca_file= (--ca-file) or SSL_CERT_FILE"
    if ca_file:
        fix = f"add that authority to {ca_file}, as ca_file= (--ca-file) replaces the system's"
    elif own_context:
        fix = "load that authority into the HTTPSHandler's context"
    elif not tls_context(None).cert_store_stats()["x509"]:
        if not _files_at(ssl.get_default_verify_paths().capath or ""):  # these are loaded only when needed
            return (
                "this Python has no certificate authorities at all: on macOS run its Install Certificates.command, "
                "elsewhere install ca-certificates, or name a file of them with ca_file= (--ca-file) or SSL_CERT_FILE"
            )
    if code in _SELF_SIGNED:
        return f"the site or your network has its own certificate authority; if you trust it, {fix}"
    # OpenSSL reports the two alike. A browser fetches a missing intermediate, so the site works there.
    return (
        f"the site does not send its intermediate certificate, or your network has its own authority; {fix}"
    )
