"""Two real servers behind a real nginx with the shipped configuration, all on loopback."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
from playwright.sync_api import expect

DEPLOY = Path(__file__).parents[3] / "deploy"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
EXAMPLE = {
    "data": {"inputs": [[1.1], [-1.3]], "targets": [0.6, 1]},
    "network": {"kind": "linear"},
    "training": {"learning_rate": 0.01, "epochs": 500, "goal": 0.0001},
}


def eventually(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def proxy(folder, ports):
    """Only the addresses, and where nginx writes, differ from the files in deploy/."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    site = (DEPLOY / "chalknet.conf").read_text()
    site, listeners = re.subn(r"listen 80;", f"listen 127.0.0.1:{port};", site)
    site, replicas = re.subn(r"chalknet-([12]):8000", lambda n: f"127.0.0.1:{ports[int(n[1]) - 1]}", site)
    site = re.sub(r"server chalknet-.*", "", site)
    assert (listeners, replicas) == (1, 2)
    files = [f"{use}_temp_path {folder};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")]
    (folder / "chalknet.conf").write_text("\n".join([*files, "access_log off;", site]))
    shutil.copy(DEPLOY / "nginx.conf", folder)
    alone = f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors;"
    with subprocess.Popen([NGINX, "-p", folder, "-c", folder / "nginx.conf", "-g", alone]) as process:
        try:
            eventually(lambda: (folder / "pid").exists() or process.poll() is not None)
            assert process.poll() is None, "nginx refused the configuration"
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture(scope="module", params=["", "/tools/chalknet"], ids=["root", "sub-path"])
def site(request, start_replica, tmp_path_factory):
    if NGINX is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The replica tests need nginx.")
    start = partial(start_replica, root_path=request.param, wrong_codes_per_minute=3)
    replicas = [start(), start()]
    with proxy(tmp_path_factory.mktemp("nginx"), [replica.port for replica in replicas]) as url:
        yield SimpleNamespace(url=url + request.param, replicas=replicas, start_replica=start)


@pytest.fixture(scope="module")
def web():
    with httpx2.Client(timeout=60, headers={"connection": "close"}) as client:
        yield client


def test_the_page_trains_and_the_api_docs_work(site, web, visit):
    tab = visit("/health", base=site.url, wait=False, reduced_motion="reduce")
    missing = []
    tab.on("response", lambda answer: answer.url.startswith(site.url) or missing.append(answer.url))
    tab.goto(f"{site.url}/")
    tab.ready().load(EXAMPLE, watching=False)
    assert tab.train()["epochs"] == 217
    expect(tab.locator("#curve .main-svg").first).to_be_visible()
    tab.get_by_role("link", name="API").click()
    expect(tab.get_by_text("/api/train", exact=True)).to_be_visible()
    assert not missing
    landed = web.get(site.url, follow_redirects=True).url
    assert landed.path.rstrip("/") == httpx2.URL(site.url).path.rstrip("/")


def test_rest_takes_a_large_body_and_other_sites_stay_out(site, web):
    rows = [[n / 7, n % 13 / 7] for n in range(60_000)]
    large = {"data": {"inputs": rows, "targets": [x for x, _ in rows]}, "network": {"kind": "linear"}}
    answer = web.post(f"{site.url}/api/train", json=large | {"training": {"epochs": 2}})
    assert len(answer.request.content) > 2**21
    assert len(answer.json()["outputs"]) == len(rows)
    foreign = web.post(f"{site.url}/api/train", json=EXAMPLE, headers={"origin": "http://other.example"})
    assert foreign.status_code == 403


@pytest.mark.without_curve
def test_a_class_outlives_its_replica_and_moves_back_when_it_returns(site, web, start_class):
    room = start_class(site.url)
    assert room.link == f"{site.url}/join/{room.code}"
    lecturer, ann, bo = room.lecturer, room.join(), room.join()
    room.expect_outage()
    lecturer.train()
    ann.touch(0.1, 0.1)
    bo.shows(room.own + 1)

    def hosts(replica):
        return web.get(f"{replica.url}/api/class/{room.code}").status_code == 200

    [home] = filter(hosts, site.replicas)
    [other] = (replica for replica in site.replicas if replica is not home)
    home.kill()
    ann.touch(0.1, 0.2)
    bo.touch(0.1, 0.3)
    for phone in (ann, bo):
        phone.shows(room.own + 3)
    assert hosts(other)
    lecturer.until("state.status === 'done' && state.result.outputs.length === state.data.ids.length")

    site.replicas = [other, home := site.start_replica(home.port)]
    eventually(lambda: hosts(home) and not hosts(other))
    late = room.join()
    late.touch(0.2, 0.1)
    for phone in (ann, bo, late):
        phone.shows(room.own + 4)
    room.counts(3)
    room.expect_outage()


def test_forwarded_headers_from_a_client_are_not_believed(site, web):
    claims = [{"x-forwarded-for": f"192.0.2.{n}", "x-forwarded-proto": "https"} for n in range(8)]
    # Each replica allows three codes, and it is the code that chooses the replica.
    answers = [web.get(f"{site.url}/api/class/ABCD234{n}", headers=claims[n - 2]) for n in range(2, 10)]
    assert [answer.status_code for answer in answers].count(429) >= 2
    assert web.get(f"{site.url}/api/address", headers=claims[0]).json()["url"] == site.url
