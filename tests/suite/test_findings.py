"""What the quick profile finds, and the page that it makes."""

import re
import shlex
import subprocess
import sys
import unicodedata

import msgspec
import pytest
from playwright.sync_api import expect

from parity.report import write_report
from parity.results import Figure, Text
from parity.results.document import format_cell
from parity.results.files import load_results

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


@pytest.mark.browser
@pytest.mark.experiment("all")
def test_a_reviewer_reaches_each_failed_claim_and_comes_back(quick_results, tmp_path, browser_page):
    browser_page.goto(write_report(quick_results, tmp_path).as_uri())
    failed = [claim for claim in quick_results.claims if claim.failed]
    assert len(failed) == browser_page.locator(".paper li").count() > 5
    for claim in failed:
        browser_page.locator(".paper").get_by_role("link", name=claim.statement, exact=True).click()
        expect(browser_page.locator(":target")).to_contain_text(claim.evidence)
        expect(browser_page.locator(":target")).to_be_in_viewport()
        browser_page.locator(":target").get_by_role("link", name="Back to the list").click()
        expect(browser_page.locator(".paper :target")).to_contain_text(claim.statement)
        expect(browser_page.locator(".paper :target")).to_be_in_viewport()
    assert browser_page.locator("nav .claims li").count() == len(quick_results.claims)


@pytest.mark.browser
@pytest.mark.experiment("all")
def test_a_printed_report_has_the_folded_tables_and_the_tolerances(quick_results, tmp_path, browser_page):
    from pypdf import PdfReader

    chosen = [section for section in quick_results.sections if section.id == "shlien-fig9"]
    browser_page.goto(
        write_report(msgspec.structs.replace(quick_results, sections=chosen), tmp_path).as_uri()
    )
    browser_page.pdf(path=tmp_path / "report.pdf")
    printed = "".join(
        "".join(page.extract_text().split()) for page in PdfReader(tmp_path / "report.pdf").pages
    )
    # A checksum may hold "ff", which is set as one letter.
    printed = re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), printed)
    folded = [
        block for block in (*chosen[0].blocks, *quick_results.provenance) if getattr(block, "folded", False)
    ]
    assert len(folded) > 1
    for table in folded:
        last = (
            format_cell(cell, table.formats.get(name))
            for name, cell in zip(table.columns, table.rows[-1], strict=True)
        )
        assert all("".join(cell.split()) in printed for cell in last), table.caption
    assert "Tolerance" in printed


@pytest.mark.experiment("all")
def test_the_commands_that_the_report_prints_run(quick_results, pytestconfig):
    """They differ only in the name, and each takes seconds to start, so one of each study is run."""
    commands = {section.id: shlex.split(section.command) for section in quick_results.sections}
    assert all(words[:3] == ["parity", "run", name] for name, words in commands.items())
    folder = pytestconfig.cache.mkdir("suite")
    for name in ("shlien-fig2", "wainberg-rerun"):
        done = subprocess.run(
            [sys.executable, "-m", *commands[name], "--out", folder], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        assert load_results(folder).comparisons == [
            each for each in quick_results.comparisons if each.experiment == name
        ]
