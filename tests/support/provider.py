"""An OpenID Connect provider on loopback, which signs in whoever `person` describes.

Run as a module, it prints its issuer and serves until it is stopped.
"""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT_ID = "layerdiff"
CLIENT_SECRET = "the-client-secret"
KEY = RSAKey.generate_key(2048, {"kid": "first"})


class MockProvider(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.person = {
            "sub": "subject-1",
            "email": "Grace@Example.invalid",
            "email_verified": True,
            "name": "Grace",
        }
        self.claims = {}
        """Laid over the ID token's. None leaves one out."""
        self.discovery = {}
        self.client_secret = CLIENT_SECRET
        self.published_key = KEY
        self.sign = lambda claims: jwt.encode({"alg": "RS256", "kid": "first"}, claims, KEY)
        self.grants = {}

    def __enter__(self) -> "MockProvider":
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_) -> None:
        self.shutdown()
        self.server_close()

    def describe(self) -> dict:
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.issuer}/authorize",
            "token_endpoint": f"{self.issuer}/token",
            "userinfo_endpoint": f"{self.issuer}/userinfo",
            "jwks_uri": f"{self.issuer}/keys",
        } | self.discovery

    def authorize(self, query: dict) -> str:
        assert (query["response_type"], query["code_challenge_method"]) == ("code", "S256")
        assert query["client_id"] == CLIENT_ID and "openid" in query["scope"].split()
        code = secrets.token_hex()
        self.grants[code] = query
        return f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"

    def exchange(self, form: dict, authorization: str | None) -> tuple[int, dict]:
        client = form.get("client_id"), form.get("client_secret")
        if authorization:
            client = tuple(base64.b64decode(authorization.split()[1]).decode().split(":"))
        method = "client_secret_basic" if authorization else "client_secret_post"
        methods = self.discovery.get("token_endpoint_auth_methods_supported", [method])
        if client != (CLIENT_ID, self.client_secret) or method not in methods:
            return 401, {"error": "invalid_client"}
        grant = self.grants.pop(form["code"], {})
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        proof = base64.urlsafe_b64encode(digest).decode().rstrip("="), form["redirect_uri"]
        if proof != (grant.get("code_challenge"), grant.get("redirect_uri")):
            return 400, {"error": "invalid_grant"}
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 300}
        claims |= {"nonce": grant["nonce"]} | self.person | self.claims
        token = self.sign({name: value for name, value in claims.items() if value is not None})
        return 200, {"id_token": token, "access_token": "access", "token_type": "Bearer"}


class _Handler(BaseHTTPRequestHandler):
    server: MockProvider

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        match address.path:
            case "/.well-known/openid-configuration":
                self._reply(200, self.server.describe())
            case "/keys":
                self._reply(200, KeySet([self.server.published_key]).as_dict(private=False))
            case "/userinfo" if self.headers["Authorization"] == "Bearer access":
                self._reply(200, self.server.person)
            case "/authorize":
                self._reply(302, {}, Location=self.server.authorize(dict(parse_qsl(address.query))))
            case _:
                self._reply(404, {})

    def do_POST(self) -> None:
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self._reply(*self.server.exchange(form, self.headers["Authorization"]))

    def _reply(self, status: int, body: object, **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_) -> None:
        pass


if __name__ == "__main__":
    provider = MockProvider()
    print(provider.issuer, flush=True)
    provider.serve_forever()
