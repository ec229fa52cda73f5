"""The README and the docs are true: their code runs, prints what they show, and their links resolve."""

import pytest

import scratchforest as sf
from scripts import api_reference, build_docs, pages

each_page = pytest.mark.parametrize(
    "page", pages.all_pages(), ids=lambda page: page.relative_to(pages.ROOT).as_posix()
)


@each_page
def test_code_runs_and_prints_what_is_shown(page, tmp_path):
    for shown, printed in pages.run(page, tmp_path):
        if not pages.agrees(pages.shown_text(shown), printed):
            assert pages.shown_text(shown) == printed, "To refresh it: python -m scripts.build_docs"
    if page.parent.name == "course":  # its pictures are all drawn by its own code
        linked = {target.split("/")[-1] for _, target in pages.links(page.read_text(encoding="utf-8"))}
        assert {name for name in linked if name.endswith(".png")} == {
            one.name for one in tmp_path.glob("*.png")
        }


@each_page
def test_links_resolve(page):
    assert list(pages.broken_links(page)) == []


def test_the_api_reference_is_current_and_whole():
    text = api_reference.PAGE.read_text(encoding="utf-8")
    assert text == api_reference.page(), "To refresh it: python -m scripts.build_docs docs/api.md"
    assert [name for name in sf.__all__ if f"### `sf.{name}`" not in text] == []


def test_every_picture_is_shown():
    shown = {
        (page.parent / target).resolve()
        for page in pages.all_pages()
        for _, target in pages.links(page.read_text(encoding="utf-8"))
    }
    assert set((pages.ROOT / "docs" / "images").glob("*.png")) <= shown


def page_of(folder, text):
    page = folder / "page.md"
    page.write_text(text.replace("~~~", "```"), encoding="utf-8")
    return page


def test_blocks_share_names_and_stale_output_is_refreshed(tmp_path):
    text = (
        "~~~python\nx = 2\n~~~\n<!-- not run -->\n~~~python\n1 / 0\n~~~\n"
        "1. In a list:\n   ~~~python\n   print(x + 1)\n   ~~~\n\n   ~~~text\n   {}\n   ~~~\n"
        "~~~python\nprint(x)\n~~~\nNo output, as prose comes between.\n~~~text\nother\n~~~\n"
    )
    page = page_of(tmp_path, text.format("stale"))
    assert [(pages.shown_text(shown), real) for shown, real in pages.run(page, tmp_path)] == [
        ("stale\n", "3\n")
    ]
    assert build_docs.refresh(page)
    assert page.read_text(encoding="utf-8") == text.format(3).replace("~~~", "```")


def test_a_gap_stands_for_whole_lines():
    assert pages.agrees("a\n[...]\nd\n", "a\nb\nc\nd\n")
    assert not pages.agrees("a\n[...]\nd\n", "a\nb\ncd\n")
    assert not pages.agrees("a\n", "a\nb\n")


def test_broken_links_are_found(tmp_path):
    (tmp_path / "code.py").write_text("def there(): ...\n", encoding="utf-8")
    good = "[a](#the-x_y-title) [`there`](code.py) [`code.py`](code.py) [b](https://example.org) `f[0](x)`"
    page = page_of(tmp_path, f"# The `x_y` title\n{good} ![c](no.png) [d](page.md#no) [`gone`](code.py)")
    assert list(pages.broken_links(page)) == [
        "no.png does not exist",
        "page.md#no names no heading",
        "code.py does not define `gone`",
    ]
