"""The two ways of saying no: to a tool call, and to the person running errandbench."""

from enum import StrEnum


class BadInput(Exception):
    """A file, flag or request that can't be used. The message names the cause and is shown as it is."""


class Code(StrEnum):
    INVALID_ARGUMENT = "INVALID_ARGUMENT"
    NOT_FOUND = "NOT_FOUND"
    PERMISSION_DENIED = "PERMISSION_DENIED"
    SUBSCRIPTION_REQUIRED = "SUBSCRIPTION_REQUIRED"
    SOURCE_NOT_CONNECTED = "SOURCE_NOT_CONNECTED"
    INSUFFICIENT_BALANCE = "INSUFFICIENT_BALANCE"
    OUT_OF_STOCK = "OUT_OF_STOCK"
    VOUCHER_NOT_APPLICABLE = "VOUCHER_NOT_APPLICABLE"
    CONFLICT = "CONFLICT"
    BUDGET_EXHAUSTED = "BUDGET_EXHAUSTED"
    CONTACT_AWAY = "CONTACT_AWAY"
    TIMEOUT = "TIMEOUT"
    RATE_LIMITED = "RATE_LIMITED"


class Refusal(Exception):
    """A tool call that the world turns down. It changes nothing. The assistant is given the code and the message."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"

    def as_json(self) -> dict[str, str]:
        return {"code": str(self.code), "message": self.message}
