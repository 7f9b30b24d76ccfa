"""An OpenID Connect provider on loopback, which signs in one person without asking."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey


@contextmanager
def identity_provider(email, manner):
    """`manner` says what its `token` and `user_info` hold besides the address, and can be changed while it runs."""
    keys = KeySet([RSAKey.generate_key(auto_kid=True)])
    asked = {}
    person = {"sub": "1", "email": email}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            if url.path == "/authorize":
                asked.update(parse_qsl(url.query))
                self.send_response(302)
                back = urlencode({"code": "a code", "state": asked["state"]})
                self.send_header("Location", f"{asked['redirect_uri']}?{back}")
                self.end_headers()
            elif url.path == "/keys":
                self.answer(keys.as_dict(private=False))
            elif url.path == "/userinfo":
                if self.headers["Authorization"] == "Bearer access" and "user_info" in manner:
                    self.answer(person | manner["user_info"])
                else:
                    self.send_error(401)
            else:
                paths = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
                paths["userinfo_endpoint"] = "userinfo"
                self.answer({"issuer": issuer} | {name: f"{issuer}/{path}" for name, path in paths.items()})

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            now = int(time.time())
            claims = {"iss": issuer, "aud": asked["client_id"], "nonce": asked["nonce"], "iat": now, "exp": now + 600}
            token = jwt.encode({"alg": "RS256"}, claims | person | manner["token"], keys)
            self.answer({"access_token": "access", "token_type": "Bearer", "id_token": token})

        def answer(self, data):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(data).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        issuer = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"{issuer}/.well-known/openid-configuration"
        finally:
            server.shutdown()
