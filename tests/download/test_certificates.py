"""A network that inspects TLS has its certificate in the system's store."""

import shutil
import ssl
import subprocess
import sys
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import httpx
import pytest

from coscout.download.service import _trusted


@pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("openssl"),
    reason="it needs openssl, and only on Linux can a test stand in for the system's store",
)
@pytest.mark.parametrize("trusted_by", ["system", "variable", "nobody"])
def test_whose_certificates_are_trusted(tmp_path, monkeypatch, trusted_by):
    certify = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=hospital "
        "-keyout key -out certificate -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    certificate = str(tmp_path / "certificate")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    if trusted_by == "variable":
        monkeypatch.setenv("SSL_CERT_FILE", certificate)
    elif trusted_by == "system":
        nowhere = ssl.DefaultVerifyPaths(*[None] * 6)
        monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: nowhere)
        monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [certificate])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, tmp_path / "key")
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}/absent"
        if trusted_by == "nobody":
            with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
                httpx.get(url, verify=_trusted(), trust_env=False)
        else:
            assert httpx.get(url, verify=_trusted(), trust_env=False).status_code == 404
