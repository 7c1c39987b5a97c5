"""Errors over HTTP, all of one shape, and reading a request's body within its limit."""

import json
from http import HTTPStatus
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from errand_servers.errors import BadInput

BODY_LIMIT = 2 * 1024 * 1024
_CODES = {400: "INVALID_ARGUMENT", 401: "UNAUTHORIZED", 413: "TOO_LARGE", 429: "TOO_MANY_EPISODES"}

Body = TypeVar("Body", bound=BaseModel)


def error_response(status: int, message: str, headers: Any = None) -> Response:
    body = {"error": {"code": _CODES.get(status, HTTPStatus(status).name), "message": message}}
    return Response(json.dumps(body), status, headers, "application/json")


async def _on_error(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return error_response(error.status_code, error.detail, error.headers)
    return error_response(400, str(error))


HANDLERS = {HTTPException: _on_error, BadInput: _on_error}


async def read_body(request: Request, model: type[Body]) -> Body:
    too_large = HTTPException(413, f"a request body may have at most {BODY_LIMIT:,} bytes")
    if int(request.headers.get("content-length", 0)) > BODY_LIMIT:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > BODY_LIMIT:
            raise too_large
    try:
        return model.model_validate_json(body or b"{}")
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadInput(f"{str(fault['loc'][0])[:100] if fault['loc'] else 'body'}: {fault['msg']}") from None
