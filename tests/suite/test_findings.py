"""What the quick profile finds, and the page that it makes."""

import re

import pytest

from parity.report import write_report
from parity.results import Figure, Text

pytestmark = [pytest.mark.xdist_group("suite"), pytest.mark.r]


@pytest.mark.experiment("shlien-gap")
def test_the_stopping_rule_is_named_as_the_cause_of_the_mod_5_gap(quick_results):
    (section,) = (each for each in quick_results.sections if each.id == "shlien-gap")
    assert "The main cause is the stopping rule" in section.findings[0]
    assert any(
        "main cause is the stopping rule" in each.text for each in section.blocks if isinstance(each, Text)
    )


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        pytest.param(claim, status, marks=pytest.mark.experiment(claim.split("/")[0]))
        for claim, status in {
            "shlien-tables1-2/ten-apart": "reproduced",
            "shlien-tables1-2/cloud-size": "erratum",
            "shlien-tables3-4/path": "reproduced",
            "shlien-tables3-4/node-9": "erratum",
            "shlien-tables3-4/in-bag": "erratum",
            "shlien-fig2/equation": "reproduced",
            "shlien-fig5/zero": "not reproduced",
            "shlien-fig5/follows": "not reproduced",
            "shlien-fig5/follows-mtry-p": "reproduced",
            "shlien-fig8/memorises": "not reproduced",
            "shlien-fig8/memorises-mtry-p": "reproduced",
            "shlien-fig14-15/grid": "erratum",
        }.items()
    ],
)
def test_claim_is_judged_as_known(quick_results, claim, status):
    (judged,) = (each for each in quick_results.claims if each.id == claim)
    assert judged.status == status, judged.evidence


@pytest.mark.experiment("all")
def test_all_sixteen_of_shliens_figures_are_drawn(quick_results):
    blocks = [
        block for section in quick_results.sections if section.study == "shlien" for block in section.blocks
    ]
    captions = [re.match(r"Figure (\d+)\.", block.caption) for block in blocks if isinstance(block, Figure)]
    assert [int(caption[1]) for caption in captions if caption] == list(range(1, 17))


@pytest.mark.browser
@pytest.mark.experiment("all")
def test_the_report_opens_offline_on_a_desktop_and_a_phone(quick_results, tmp_path, browser_page):
    address = write_report(quick_results, tmp_path).as_uri()
    requests, errors = [], []
    browser_page.on("request", lambda request: requests.append(request.url))
    browser_page.on("console", lambda message: errors.append(message.text))
    for width in (1280, 375):
        browser_page.set_viewport_size({"width": width, "height": 800})
        browser_page.goto(address)
        assert browser_page.locator(".headline").first.bounding_box()["y"] < 400
        assert browser_page.evaluate("document.documentElement.scrollWidth") <= width
        images = browser_page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(images) > 100
        assert min(images) > 0
    links = browser_page.evaluate("[...document.links].map(link => !!document.querySelector(link.hash))")
    assert links
    assert all(links)
    assert {url for url in requests if not url.startswith("data:")} == {address}
    assert errors == []
