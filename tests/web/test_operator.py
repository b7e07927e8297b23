import pytest
from starlette.testclient import TestClient

from ringback.server import build_app
from web.stand_ins import OPERATOR, FakeRuntime, make_settings


def serving(runtime=None, **settings):
    return TestClient(build_app(runtime or FakeRuntime(), make_settings(**settings)), client=("127.0.0.1", 1))


@pytest.mark.parametrize("path", ["/api/verbosity", "/api/calls", "/api/calls/CA1/events", "/api/unknown"])
@pytest.mark.parametrize("header", [b"", b"Bearer", b"Bearer wrong", b"Basic operator", b"Bearer \xe9"])
def test_every_route_needs_the_token_even_on_loopback(path, header):
    assert serving().get(path, headers={b"Authorization": header}).status_code == 401


def test_with_no_token_set_the_routes_are_off_and_say_why():
    response = serving(operator_token=None).get("/api/verbosity", headers={"Authorization": "Bearer "})
    assert response.status_code == 403
    assert "RINGBACK_OPERATOR_TOKEN" in response.json()["error"]


def test_verbosity_is_read_and_set():
    runtime = FakeRuntime()
    client = serving(runtime)
    assert client.post("/api/verbosity", json={"level": "silent"}).status_code == 401
    assert client.get("/api/verbosity", headers=OPERATOR).json() == {"verbosity": "brief"}
    assert client.post("/api/verbosity", json={"level": "chatty"}, headers=OPERATOR).json() == {"verbosity": "chatty"}
    assert runtime.verbosity == "chatty"


@pytest.mark.parametrize(("body", "reason"), [(b'{"level": "loud"}', "'chatty'"), (b"{}", "level"), (b"\xff", "JSON")])
def test_a_bad_level_is_refused_with_the_reason(body, reason):
    response = serving().post("/api/verbosity", content=body, headers=OPERATOR)
    assert response.status_code == 400
    assert reason in response.json()["error"]
