"""Reading a report in Chromium, as a user would."""

import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

JARGON = r"\b(lbp|ecm|nn|lin|rho|MCC|t1|rectifier|None|nan)\b"

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the path")


@contextmanager
def opened(report, summary):
    """Yields the page, once it has passed what every report must, on a phone and on a desk."""
    with sync_playwright() as playwright:
        page, requests = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")

        assert (page.inner_text("#outcome h2") == "Check passed") == summary["check"]["passed"]
        assert page.locator("#steps li").all_inner_texts() == summary["next_steps"]
        assert cells(page, "#check", -2) == [row["measured"] for row in summary["check"]["demands"]]
        assert not re.findall(JARGON, " ".join(page.locator("body > :not(#papers)").all_inner_texts()))

        for width in (375, 1280):
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.locator("#outcome h2").bounding_box()["y"] < 350
            for chart in page.locator("svg, .drawn img, .heat table").all():
                box = chart.bounding_box()
                assert 250 < box["width"] <= width - box["x"]
        yield page


def cells(page, where, column):
    """A column of the first table within a part of the page."""
    rows = "[...tables[0]?.rows ?? []].slice(1)"
    script = f"tables => {rows}.map(row => [...row.cells].at({column}).innerText.trim())"
    return page.locator(f"{where} table").evaluate_all(script)
