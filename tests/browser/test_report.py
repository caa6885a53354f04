"""The lab report, opened from a file with no network."""

HOSTILE = "<b>x</b><img src=x onerror=console.error(1)></script>"


def test_it_replays_offline_and_keeps_text_as_text(browser, client, tmp_path):
    data = {"inputs": [[0, 0], [0, 1], [1, 0], [1, 1]], "labels": ["a", "a", "a", HOSTILE]}
    work = {"experiment": {"data": data, "network": {"kind": "perceptron"}}, "title": HOSTILE}
    (tmp_path / "report.html").write_bytes(client.post("/api/export/report", json=work).content)
    faults = []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto((tmp_path / "report.html").as_uri())
        boundary = page.locator("#replay .contourlayer")
        learnt = boundary.inner_html()
        assert page.locator("#replay .legendtext").all_text_contents() == [HOSTILE, "a"]
        assert page.locator("h1").text_content() == HOSTILE
        assert page.locator("#curve .js-line").count() == 1

        page.get_by_role("slider").fill("0")
        assert page.locator("output").text_content() == "Epoch 0"
        assert boundary.inner_html() != learnt
        page.get_by_role("button", name="Replay").click()
        page.wait_for_function("document.querySelector('output').value === 'Epoch 1'")
    assert not faults
