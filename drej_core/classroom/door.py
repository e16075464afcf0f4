"""Who may enter. A student's pass is a signed random number, so the server lists nobody."""

import secrets

from itsdangerous import BadSignature, Signer
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from drej_core.classroom.store import Keys
from drej_core.errors import InputError
from drej_core.limits import WRONG_CODES_FROM_ALL, WRONG_CODES_FROM_ONE


class TooManyGuessesError(InputError):
    pass


class Door:
    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self._signer = Signer(keys.secret, salt="student")
        self._guesses = MovingWindowRateLimiter(MemoryStorage())

    def admit(self, key: str, address: str) -> str:
        """A new pass, for the join code or the QR code's key.

        Only typed codes are limited. So a guesser who shares the class's address keeps out
        neither those who have a pass nor those who scan.
        """
        if not _same(key, self.keys.scan_key):
            self._check_code("".join(key.split()).upper(), address)
        return self._signer.sign(secrets.token_hex(12)).decode()

    def student(self, shown_pass: str) -> str | None:
        try:
            return self._signer.unsign(shown_pass).decode()
        except BadSignature:
            return None

    def is_presenter(self, secret: str) -> bool:
        return _same(secret, self.keys.secret)

    def _check_code(self, code: str, address: str) -> None:
        allowances = [
            (RateLimitItemPerMinute(WRONG_CODES_FROM_ONE), address),
            (RateLimitItemPerMinute(WRONG_CODES_FROM_ALL), "all"),
        ]
        # Before the code is looked at, or a guesser would still learn which is right.
        if not all(self._guesses.test(*it) for it in allowances):
            raise TooManyGuessesError("Too many wrong codes. Scan the QR code, or wait a minute.")
        if not _same(code, self.keys.code):
            for allowance in allowances:
                self._guesses.hit(*allowance)
            raise InputError("That is not this class's code.")


def _same(given: str, wanted: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), wanted.encode())
