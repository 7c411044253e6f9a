"""`detect` and `summarize` over HTTP: JSON in, and the pipeline's result out."""

from functools import cache
from threading import Lock

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool

from ..errors import InputError
from ..pipelines.base import Result
from ..pipelines.loading import load_pipeline
from ..writing.cells import to_json
from .guard import refusal


class _Texts(BaseModel, extra="forbid"):
    """Fields are listed, so that no visitor can name a model, or raise a limit."""

    text: str | None = None
    texts: list[str] | None = None
    domains: list[str] | dict[str, str | None] | None = None
    language: str | None = None


class _Detect(_Texts):
    level: str | None = None
    threshold: float | None = None
    top_k: int | None = None
    segments: bool | None = None


class _Summarize(_Texts):
    query: str | None = None
    domain: str | None = None
    num_sentences: int | None = None
    max_words: int | None = None
    ratio: float | None = None


def endpoints(model: str | None) -> APIRouter:
    router, lock, load = APIRouter(), Lock(), cache(load_pipeline)
    detector = model or "detnet-fast"
    load("domain-detection", detector)  # A wrong model is told at the start.

    def run(form: type[_Texts], body: bytes) -> Result | list[Result]:
        options = form.model_validate_json(body).model_dump(exclude_none=True)
        given = {name: options.pop(name) for name in ("text", "texts") if name in options}
        if len(given) != 1:
            raise InputError("Give either 'text' or 'texts'.")
        with lock:  # A pipeline has caches, and one call already uses every core.
            if form is _Detect:
                return load("domain-detection", detector)(given.get("texts", given), **options)
            if options.keys() & {"domain", "domains"}:
                return load("domain-summarization", detector)(given, **options)
            return load("extractive-summarization", "summarizer-fast")(given, **options)

    async def answer(form: type[_Texts], request: Request) -> Response:
        try:
            result = await run_in_threadpool(run, form, await request.body())
        except InputError as error:
            return refusal(400, str(error))
        except ValidationError as error:
            first = error.errors()[0]
            place, fields = (*first["loc"], "The body")[0], ", ".join(form.model_fields)
            return refusal(400, f"{place}: {first['msg']}. The fields are: {fields}.")
        return Response(to_json(result), media_type="application/json")

    @router.post("/api/detect")
    async def detect(request: Request) -> Response:
        return await answer(_Detect, request)

    @router.post("/api/summarize")
    async def summarize(request: Request) -> Response:
        return await answer(_Summarize, request)

    return router
