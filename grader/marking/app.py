"""The marking page's routes. The page is static, and all that it shows comes as JSON."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import TypeVar

from flask import Blueprint, Flask, Response, jsonify, redirect, request, send_file
from flask import send_from_directory as send_asset
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from grader.basics.resources import TEMPLATES
from grader.errors import GraderError
from grader.marking.access import COOKIE, TokenGate
from grader.marking.anonymity import handle_of
from grader.marking.changes import preview_of, propose
from grader.marking.code_view import Json
from grader.marking.navigation import destination
from grader.marking.page_refresh import PageRefresher
from grader.marking.requests import ChangeRequest, Navigation, Viewer
from grader.marking.session import MarkingSession, Refusal
from grader.marking.views import class_list, history, student_view

MAX_REQUEST_BYTES = 2**20
_ASSETS = TEMPLATES / "marking"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# A report brings its own policy. This one keeps its script away from the marks.
_REPORT_POLICY = "sandbox allow-scripts allow-modals; frame-ancestors 'none'"
_NEEDS_TOKEN = (
    "This page needs the address that `grader mark` printed. Each address works once, and the "
    "terminal then shows a new one: open the last."
)
_Asked = TypeVar("_Asked", bound=Viewer)


def create_app(
    session: MarkingSession, access: TokenGate, refresher: PageRefresher, marker: str
) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.register_blueprint(_pages(session, access, marker), url_prefix=access.prefix)
    app.register_blueprint(_api(session, refresher), url_prefix=f"{access.prefix}/api")

    @app.before_request
    def guard() -> ResponseReturnValue | None:
        if access.is_foreign(request):
            return _plain("Refused: another host or site asked. Paste the printed address.", 403)
        if request.endpoint == "pages.page" and "token" in request.args:
            response = redirect(f"{access.prefix}/", 303)
            if access.admits(request):
                return response
            if key := access.redeem(request.args["token"]):
                response.set_cookie(
                    COOKIE, key, path=access.prefix, httponly=True, samesite="Strict"
                )
                return response
        return None if access.admits(request) else _plain(_NEEDS_TOKEN, 403)

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers["Cache-Control"] = "no-store"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.errorhandler(GraderError)
    def refused(error: GraderError) -> ResponseReturnValue:
        return _plain(str(error), 422 if isinstance(error, Refusal) else 503)

    @app.errorhandler(ValidationError)
    def malformed(error: ValidationError) -> ResponseReturnValue:
        first = error.errors()[0]
        return _plain(f"{'.'.join(map(str, first['loc'])) or 'The request'}: {first['msg']}.", 422)

    @app.errorhandler(OSError)
    def disk_fault(error: OSError) -> ResponseReturnValue:
        cause = error.strerror or error
        return _plain(f"{cause}, in {session.root}. Check the disk and the permissions.", 507)

    return app


def _plain(text: str, status: int) -> Response:
    return Response(text, status, mimetype="text/plain")


def _pages(session: MarkingSession, access: TokenGate, marker: str) -> Blueprint:
    pages = Blueprint("pages", __name__)

    @pages.get("/")
    def page() -> Response:
        return send_asset(_ASSETS, "page.html")

    @pages.get("/base.css")
    def shared_styles() -> Response:
        return send_asset(TEMPLATES / "report", "base.css")

    @pages.get("/settings")
    def settings() -> Response:
        return jsonify(marker=marker, first_browser=access.is_first(request))

    @pages.get("/<name>")
    def asset(name: str) -> Response:
        # Some systems map .js to a type that a browser refuses for a module.
        return send_asset(
            _ASSETS, name, mimetype="text/javascript" if name.endswith(".js") else None
        )

    @pages.get("/report/<handle>")
    def report(handle: str) -> Response:
        with session.lock:
            path = session.batch.folder.files_of(session.student_of(handle)).staff_page
        response = send_file(path.absolute())
        response.headers["Content-Security-Policy"] = _REPORT_POLICY
        return response

    return pages


def _api(session: MarkingSession, refresher: PageRefresher) -> Blueprint:
    api = Blueprint("api", __name__)

    def route(model: type[_Asked]) -> Callable[[Callable[[_Asked], object]], None]:
        def register(answer: Callable[[_Asked], object]) -> None:
            @api.post(f"/{answer.__name__}")
            @wraps(answer)
            def handle() -> Response:
                asked = model.model_validate_json(request.get_data())
                with session.lock:
                    revision = session.revision
                    session.sync()
                    try:
                        return jsonify(answer(asked))
                    finally:
                        if session.revision != revision:
                            refresher.request()

        return register

    def screen(student: str, viewer: Viewer, remark: str) -> Json:
        session.visit(viewer.tab, student, viewer.marker)
        view = student_view(session, student, viewer)
        view["class"]["warnings"] += filter(None, [refresher.fault])
        return {"view": view, "remark": remark}

    def read_ahead(onward: Navigation) -> None:
        """Fills the caches for the same move again. A fault is reported when that move is made."""
        with session.lock, suppress(GraderError, OSError):
            student_view(session, destination(session, onward)[0], onward)

    @route(Navigation)
    def move(asked: Navigation) -> Json:
        student, remark = destination(session, asked)
        to = "unmarked" if asked.to == "here" else asked.to
        onward = asked.model_copy(update={"student": handle_of(student), "to": to})
        threading.Thread(target=read_ahead, args=[onward], daemon=True).start()
        return screen(student, asked, remark)

    @route(ChangeRequest)
    def change(asked: ChangeRequest) -> Json:
        if saved := session.marks.log.changes.get(asked.id):
            return screen(session.student_of(asked.student), asked, saved.summary)
        proposal = propose(session, asked)
        if not proposal.change.edits:
            return screen(proposal.student, asked, "It was so already.")
        if proposal.needs_preview:
            preview = preview_of(session, proposal, asked.hide_names)
            if preview["digest"] != asked.confirmed:
                return {"preview": preview}
        session.commit(proposal.change)
        return screen(proposal.student, asked, proposal.change.summary)

    @route(Viewer)
    def poll(asked: Viewer) -> Json:
        student = session.student_of(asked.student)
        session.visit(asked.tab, student, asked.marker)
        also_here = session.others_at(asked.tab).get(student, "")
        return {"revision": session.revision, "also_here": also_here}

    @route(Viewer)
    def leave(asked: Viewer) -> None:
        session.visits.pop(asked.tab, None)

    @route(Viewer)
    def students(asked: Viewer) -> list[Json]:
        return class_list(session, asked)

    @route(Viewer)
    def changes(asked: Viewer) -> list[Json]:
        return history(session, asked)

    return api
