"""The ASGI application."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from certify import __version__
from certify.claims.certificate import FilePath
from certify.claims.errors import CertifyError
from certify.service import pages, routes
from certify.service.desk import Busy, Desk, Limits, NotFound
from certify.service.guards import Guard, refusal
from certify.service.library import Library


async def _refuse(request: Request, error: Exception) -> Response:
    status, message = {Busy: 503, NotFound: 404}.get(type(error), 422), str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        faults = error.errors()[:5]
        message = "; ".join(f"{'.'.join(map(str, f['loc']))[:80]}: {f['msg']}" for f in faults)
        if any(fault["loc"] == ("body",) for fault in faults):
            message += "; send a JSON object, with Content-Type: application/json"
    if request.url.path.startswith("/api/"):
        return refusal(status, message)
    return pages.page("error", status, message=message)


def create_app(
    folder: FilePath | None = None, limits: Limits | None = None, hosts: Collection[str] = ()
) -> FastAPI:
    """The service for a folder. It answers to localhost, numeric addresses and `hosts`."""
    desk = Desk(Library(folder), limits or Limits())

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with desk:
            yield

    app = FastAPI(
        title="certify",
        summary="Prove or refute that a shrinkage prior is minimax, and replay certificates.",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own documentation pages load scripts from other sites.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.desk = desk
    app.include_router(routes.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(packages=[("certify.service", "static")]))
    for kind in (CertifyError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, hosts=hosts, upload_bytes=desk.limits.upload_bytes)
    return app
