"""The server's secret, which is kept outside the database: it seals credentials and signs links."""

import base64
import hmac
import os
import secrets
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken
from filelock import FileLock
from itsdangerous import Signer
from sqlalchemy import delete
from sqlalchemy.orm import Session

from layerdiff.errors import Refusal
from layerdiff.store.tables.keys import KeyRow
from layerdiff.store.upserts import upsert

MIN_SECRET_LENGTH = 32


class WrongKey(Refusal):
    code = "WRONG_SECRET_KEY"


class Keys:
    def __init__(self, secret: str) -> None:
        if len(secret) < MIN_SECRET_LENGTH:
            raise Refusal(f"the secret key must have at least {MIN_SECRET_LENGTH} characters")
        self._secret = secret.encode()
        self._cipher = Fernet(base64.urlsafe_b64encode(self.derive("credentials")))
        self._fingerprint = self.derive("fingerprint").hex()

    @classmethod
    def kept_in(cls, file: Path) -> "Keys":
        """Made on first use, readable by its owner alone."""
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                with open(os.open(file, os.O_WRONLY | os.O_CREAT, 0o600), "w") as stream:
                    stream.write(secrets.token_urlsafe(MIN_SECRET_LENGTH))
            return cls.read(file)

    @classmethod
    def read(cls, file: Path) -> "Keys":
        try:
            return cls(file.read_text("utf-8-sig", errors="replace").strip())
        except Refusal as refusal:
            raise Refusal(f"{file} is not valid: {refusal}") from None

    def derive(self, purpose: str) -> bytes:
        """A key that is good for nothing else. Stored data depends on each purpose's spelling."""
        return hmac.digest(self._secret, purpose.encode(), "sha256")

    def enrol(self, session: Session) -> bool:
        """Whether the process that started before this one had another key."""
        own = self._fingerprint
        others = delete(KeyRow).where(KeyRow.fingerprint != own).returning(KeyRow.fingerprint)
        had_another = session.scalar(others) is not None
        session.execute(upsert(session, KeyRow).values(fingerprint=own).on_conflict_do_nothing())
        return had_another

    def is_enrolled(self, session: Session) -> bool:
        return session.get(KeyRow, self._fingerprint) is not None

    def signer(self, purpose: str) -> Signer:
        return Signer(self.derive(purpose), digest_method="sha256", key_derivation="none")

    def seal(self, credential: str) -> str:
        return self._cipher.encrypt(credential.encode()).decode()

    def unseal(self, sealed: str) -> str:
        try:
            return self._cipher.decrypt(sealed).decode()
        except InvalidToken:
            raise WrongKey(
                "the credential was stored under another secret key; give every server and "
                "worker the same LAYERDIFF_SECRET_KEY or, if the key is lost, enter it again"
            ) from None
